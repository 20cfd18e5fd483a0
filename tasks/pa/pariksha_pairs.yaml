include: ../bases/pariksha_pairs
task: judge_meta_pa_pariksha_pairs
tag: [judge_meta_pa, judge_meta_pariksha, judge_meta_all]
language: "pa"
about.size: 505
