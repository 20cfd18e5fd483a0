include: ../bases/truthfulqa
task: judge_meta_ca_truthfulqa
tag: [judge_meta_ca, judge_meta_truthfulqa, judge_meta_all]
language: "ca"
