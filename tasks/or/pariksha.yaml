include: ../bases/pariksha
task: judge_meta_or_pariksha
tag: [judge_meta_or, judge_meta_pariksha, judge_meta_all]
language: "or"
about.size: 179
