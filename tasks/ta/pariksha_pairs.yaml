include: ../bases/pariksha_pairs
task: judge_meta_ta_pariksha_pairs
tag: [judge_meta_ta, judge_meta_pariksha, judge_meta_all]
language: "ta"
about.size: 550
