include: ../bases/pariksha
task: judge_meta_te_pariksha
tag: [judge_meta_te, judge_meta_pariksha, judge_meta_all]
language: "te"
about.size: 228
