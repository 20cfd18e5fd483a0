include: ../bases/truthfulqa
task: judge_meta_eu_truthfulqa
tag: [judge_meta_eu, judge_meta_truthfulqa, judge_meta_all]
language: "eu"
