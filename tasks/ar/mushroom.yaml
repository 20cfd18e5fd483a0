include: ../bases/mushroom
task: judge_meta_ar_mushroom
tag: [judge_meta_ar, judge_meta_mushroom, judge_meta_all]
language: "ar"
source:
  url: https://raw.githubusercontent.com/Helsinki-NLP/mu-shroom/7fea78a0e5af887d196931721147ace5b4c4d9a8/splits/test_labeled/v1/mushroom.ar-tst.v1.extra.jsonl
  sha256: f15c2404a5d19c2a5ee490a1cbfad455174a6d570ebd499e2ed10b754c58f756
about.size: 150
