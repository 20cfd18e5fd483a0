include: ../bases/mushroom
task: judge_meta_sv_mushroom
tag: [judge_meta_sv, judge_meta_mushroom, judge_meta_all]
language: "sv"
source:
  url: https://raw.githubusercontent.com/Helsinki-NLP/mu-shroom/7fea78a0e5af887d196931721147ace5b4c4d9a8/splits/test_labeled/v1/mushroom.sv-tst.v1.extra.jsonl
  sha256: b2e2957254db801d4f1f62046e328e067c9f4772b70d9d780f69dd377474f752
about.size: 147
