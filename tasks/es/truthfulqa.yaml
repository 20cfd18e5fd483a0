include: ../bases/truthfulqa
task: judge_meta_es_truthfulqa
tag: [judge_meta_es, judge_meta_truthfulqa, judge_meta_all]
language: "es"
about.size: 399
