include: ../bases/mushroom
task: judge_meta_cs_mushroom
tag: [judge_meta_cs, judge_meta_mushroom, judge_meta_all]
language: "cs"
source:
  url: https://raw.githubusercontent.com/Helsinki-NLP/mu-shroom/7fea78a0e5af887d196931721147ace5b4c4d9a8/splits/test_labeled/v1/mushroom.cs-tst.v1.extra.jsonl
  sha256: da9dbaea5278279b2990a485af22509294a9101684ff1d7e89ae3448b1ea933d
about.size: 100
