include: ../bases/pariksha
task: judge_meta_bn_pariksha
tag: [judge_meta_bn, judge_meta_pariksha, judge_meta_all]
language: "bn"
about.size: 240
