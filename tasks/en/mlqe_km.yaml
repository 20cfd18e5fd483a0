include: ../bases/mlqe_2021
task: judge_meta_en_mlqe_km
tag: [judge_meta_en, judge_meta_mlqe, judge_meta_all]
language: "en"
source:
  loader: lines
  url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/test21_goldlabels/zero-shot/km-en-test21.tar.gz
  sha256: 1eea1ddbb0c8ca59c43aa41640c94aa0aee2bbf0ba811d02cd5cbc47dd6e4c8e
  files:
    source: km-en-test21/test21.src
    translation: km-en-test21/test21.mt
    z_score: km-en-test21/goldlabels/test21.da
about.size: 990
