include: ../bases/wmt24
task: judge_meta_ru_wmt24
tag: [judge_meta_ru, judge_meta_wmt24, judge_meta_all]
language: "ru"
about.size: 330
