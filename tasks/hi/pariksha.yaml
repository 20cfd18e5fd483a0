include: ../bases/pariksha
task: judge_meta_hi_pariksha
tag: [judge_meta_hi, judge_meta_pariksha, judge_meta_all]
language: "hi"
about.size: 391
