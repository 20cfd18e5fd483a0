include: ../bases/basse
task: judge_meta_es_basse
tag: [judge_meta_es, judge_meta_basse, judge_meta_all]
language: "es"
