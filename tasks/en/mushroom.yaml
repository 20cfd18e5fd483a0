include: ../bases/mushroom
task: judge_meta_en_mushroom
tag: [judge_meta_en, judge_meta_mushroom, judge_meta_all]
language: "en"
source:
  url: https://raw.githubusercontent.com/Helsinki-NLP/mu-shroom/7fea78a0e5af887d196931721147ace5b4c4d9a8/splits/test_labeled/v1/mushroom.en-tst.v1.extra.jsonl
  sha256: 758df17a159bb1c75adb7e7ef6900a3903a56a6d803195770ec73ea2f0c45131
about.size: 154
