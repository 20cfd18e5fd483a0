include: ../bases/pariksha_pairs
task: judge_meta_bn_pariksha_pairs
tag: [judge_meta_bn, judge_meta_pariksha, judge_meta_all]
language: "bn"
about.size: 594
