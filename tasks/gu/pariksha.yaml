include: ../bases/pariksha
task: judge_meta_gu_pariksha
tag: [judge_meta_gu, judge_meta_pariksha, judge_meta_all]
language: "gu"
about.size: 171
