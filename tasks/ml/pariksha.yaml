include: ../bases/pariksha
task: judge_meta_ml_pariksha
tag: [judge_meta_ml, judge_meta_pariksha, judge_meta_all]
language: "ml"
about.size: 212
