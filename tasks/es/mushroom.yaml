include: ../bases/mushroom
task: judge_meta_es_mushroom
tag: [judge_meta_es, judge_meta_mushroom, judge_meta_all]
language: "es"
source:
  url: https://raw.githubusercontent.com/Helsinki-NLP/mu-shroom/7fea78a0e5af887d196931721147ace5b4c4d9a8/splits/test_labeled/v1/mushroom.es-tst.v1.extra.jsonl
  sha256: defdf802bca9d76267e7b5682e89045014f13907527486f2e0697dea9ec9ae24
about.size: 152
