include: ../bases/wmt24
task: judge_meta_zh_wmt24
tag: [judge_meta_zh, judge_meta_wmt24, judge_meta_all]
language: "zh"
about.size: 300
