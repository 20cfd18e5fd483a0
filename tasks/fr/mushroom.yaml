include: ../bases/mushroom
task: judge_meta_fr_mushroom
tag: [judge_meta_fr, judge_meta_mushroom, judge_meta_all]
language: "fr"
source:
  url: https://raw.githubusercontent.com/Helsinki-NLP/mu-shroom/7fea78a0e5af887d196931721147ace5b4c4d9a8/splits/test_labeled/v1/mushroom.fr-tst.v1.extra.jsonl
  sha256: 9ddf53682e10d1610cae58c7bfd39d9d553b58e30e0582826718aadeae8d3ade
about.size: 150
