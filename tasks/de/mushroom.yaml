include: ../bases/mushroom
task: judge_meta_de_mushroom
tag: [judge_meta_de, judge_meta_mushroom, judge_meta_all]
language: "de"
source:
  url: https://raw.githubusercontent.com/Helsinki-NLP/mu-shroom/7fea78a0e5af887d196931721147ace5b4c4d9a8/splits/test_labeled/v1/mushroom.de-tst.v1.extra.jsonl
  sha256: 52c0b09bb47d6ff97080b629071fd11fd1a7c6ac12b019cbbf002128cba243c9
about.size: 150
