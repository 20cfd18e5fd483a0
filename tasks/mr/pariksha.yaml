include: ../bases/pariksha
task: judge_meta_mr_pariksha
tag: [judge_meta_mr, judge_meta_pariksha, judge_meta_all]
language: "mr"
about.size: 210
