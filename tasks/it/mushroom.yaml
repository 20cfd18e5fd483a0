include: ../bases/mushroom
task: judge_meta_it_mushroom
tag: [judge_meta_it, judge_meta_mushroom, judge_meta_all]
language: "it"
source:
  url: https://raw.githubusercontent.com/Helsinki-NLP/mu-shroom/7fea78a0e5af887d196931721147ace5b4c4d9a8/splits/test_labeled/v1/mushroom.it-tst.v1.extra.jsonl
  sha256: de4de2ff6ca9bf350cce8beca494ac2fd575aafdd15b838bf341adafe405c2db
about.size: 150
