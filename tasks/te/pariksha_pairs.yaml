include: ../bases/pariksha_pairs
task: judge_meta_te_pariksha_pairs
tag: [judge_meta_te, judge_meta_pariksha, judge_meta_all]
language: "te"
about.size: 594
