include: ../bases/pariksha_pairs
task: judge_meta_mr_pariksha_pairs
tag: [judge_meta_mr, judge_meta_pariksha, judge_meta_all]
language: "mr"
about.size: 462
