include: ../bases/pariksha_pairs
task: judge_meta_gu_pariksha_pairs
tag: [judge_meta_gu, judge_meta_pariksha, judge_meta_all]
language: "gu"
about.size: 505
