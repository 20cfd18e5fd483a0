include: ../bases/pariksha
task: judge_meta_kn_pariksha
tag: [judge_meta_kn, judge_meta_pariksha, judge_meta_all]
language: "kn"
about.size: 280
