include: ../bases/pariksha
task: judge_meta_ta_pariksha
tag: [judge_meta_ta, judge_meta_pariksha, judge_meta_all]
language: "ta"
about.size: 236
