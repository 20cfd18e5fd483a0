include: ../bases/wmt24
task: judge_meta_cs_wmt24
tag: [judge_meta_cs, judge_meta_wmt24, judge_meta_all]
language: "cs"
about.size: 387
