include: ../bases/pariksha_pairs
task: judge_meta_ml_pariksha_pairs
tag: [judge_meta_ml, judge_meta_pariksha, judge_meta_all]
language: "ml"
about.size: 550
