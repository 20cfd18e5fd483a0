include: ../bases/mushroom
task: judge_meta_fi_mushroom
tag: [judge_meta_fi, judge_meta_mushroom, judge_meta_all]
language: "fi"
source:
  url: https://raw.githubusercontent.com/Helsinki-NLP/mu-shroom/7fea78a0e5af887d196931721147ace5b4c4d9a8/splits/test_labeled/v1/mushroom.fi-tst.v1.extra.jsonl
  sha256: a32a8f54333325e5129cd6a8ce78d0114c661edda7a18aee2146745c540cabb1
about.size: 150
