include: ../bases/mushroom
task: judge_meta_eu_mushroom
tag: [judge_meta_eu, judge_meta_mushroom, judge_meta_all]
language: "eu"
source:
  url: https://raw.githubusercontent.com/Helsinki-NLP/mu-shroom/7fea78a0e5af887d196931721147ace5b4c4d9a8/splits/test_labeled/v1/mushroom.eu-tst.v1.extra.jsonl
  sha256: 7fd05535cd910cbd0d3467ae810686f15df159bc5f6c6c2c7ae3aa6526fe5927
about.size: 99
