include: ../bases/pariksha_pairs
task: judge_meta_kn_pariksha_pairs
tag: [judge_meta_kn, judge_meta_pariksha, judge_meta_all]
language: "kn"
about.size: 550
