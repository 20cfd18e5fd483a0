include: ../bases/mlqe_2021
task: judge_meta_ja_mlqe
tag: [judge_meta_ja, judge_meta_mlqe, judge_meta_all]
language: "ja"
source:
  loader: lines
  url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/test21_goldlabels/zero-shot/en-ja-test21.tar.gz
  sha256: f2ade3295af53e0a49996986a796d0181a149d16a0420f42167ae14b99f5d3ca
  files:
    source: en-ja-test21/test21.src
    translation: en-ja-test21/test21.mt
    z_score: en-ja-test21/goldlabels/test21.da
about.size: 1000
