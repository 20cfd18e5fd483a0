include: ../bases/pariksha
task: judge_meta_pa_pariksha
tag: [judge_meta_pa, judge_meta_pariksha, judge_meta_all]
language: "pa"
about.size: 224
