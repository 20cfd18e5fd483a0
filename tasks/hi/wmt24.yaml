include: ../bases/wmt24
task: judge_meta_hi_wmt24
tag: [judge_meta_hi, judge_meta_wmt24, judge_meta_all]
language: "hi"
about.size: 240
