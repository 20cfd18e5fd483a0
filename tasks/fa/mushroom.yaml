include: ../bases/mushroom
task: judge_meta_fa_mushroom
tag: [judge_meta_fa, judge_meta_mushroom, judge_meta_all]
language: "fa"
source:
  url: https://raw.githubusercontent.com/Helsinki-NLP/mu-shroom/7fea78a0e5af887d196931721147ace5b4c4d9a8/splits/test_labeled/v1/mushroom.fa-tst.v1.extra.jsonl
  sha256: c9e367c6f6c8967c91ae1f14ae65b891698ce2279f890e23fad8ed3861de4f57
about.size: 100
