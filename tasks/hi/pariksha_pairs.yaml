include: ../bases/pariksha_pairs
task: judge_meta_hi_pariksha_pairs
tag: [judge_meta_hi, judge_meta_pariksha, judge_meta_all]
language: "hi"
about.size: 1188
