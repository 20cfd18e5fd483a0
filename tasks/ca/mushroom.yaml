include: ../bases/mushroom
task: judge_meta_ca_mushroom
tag: [judge_meta_ca, judge_meta_mushroom, judge_meta_all]
language: "ca"
source:
  url: https://raw.githubusercontent.com/Helsinki-NLP/mu-shroom/7fea78a0e5af887d196931721147ace5b4c4d9a8/splits/test_labeled/v1/mushroom.ca-tst.v1.extra.jsonl
  sha256: ba994ea3fc0b2d5906fa4b6b0db778e02ab68b00edf51f182cb01ec89dd918df
about.size: 100
