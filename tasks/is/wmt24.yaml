include: ../bases/wmt24
task: judge_meta_is_wmt24
tag: [judge_meta_is, judge_meta_wmt24, judge_meta_all]
language: "is"
about.size: 270
