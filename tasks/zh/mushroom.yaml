include: ../bases/mushroom
task: judge_meta_zh_mushroom
tag: [judge_meta_zh, judge_meta_mushroom, judge_meta_all]
language: "zh"
source:
  url: https://raw.githubusercontent.com/Helsinki-NLP/mu-shroom/7fea78a0e5af887d196931721147ace5b4c4d9a8/splits/test_labeled/v1/mushroom.zh-tst.v1.extra.jsonl
  sha256: 4a8149cbb7ec08a4e94c5b5b44cfd82e8cb553c5417b0ff59696392c08785f7b
about.thin: true  # The raters' interval alpha is .18.
about.size: 150
