include: ../bases/wmt24
task: judge_meta_uk_wmt24
tag: [judge_meta_uk, judge_meta_wmt24, judge_meta_all]
language: "uk"
about.size: 240
