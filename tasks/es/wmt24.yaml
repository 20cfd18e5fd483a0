include: ../bases/wmt24
task: judge_meta_es_wmt24
tag: [judge_meta_es, judge_meta_wmt24, judge_meta_all]
language: "es"
about.size: 330
