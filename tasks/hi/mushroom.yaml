include: ../bases/mushroom
task: judge_meta_hi_mushroom
tag: [judge_meta_hi, judge_meta_mushroom, judge_meta_all]
language: "hi"
source:
  url: https://raw.githubusercontent.com/Helsinki-NLP/mu-shroom/7fea78a0e5af887d196931721147ace5b4c4d9a8/splits/test_labeled/v1/mushroom.hi-tst.v1.extra.jsonl
  sha256: 6ca70f9ce4cd174f524e85ee5a813b20a1df1e7349f9f0926530aa59ee0c489d
about.size: 150
