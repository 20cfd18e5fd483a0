include: ../bases/mlqe_2021
task: judge_meta_en_mlqe_ps
tag: [judge_meta_en, judge_meta_mlqe, judge_meta_all]
language: "en"
source:
  loader: lines
  url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/test21_goldlabels/zero-shot/ps-en-test21.tar.gz
  sha256: 57f16a3ddc3ff580d50f307c2887220cc5a5224af36ad6bce07e22d5ea04073d
  files:
    source: ps-en-test21/test21.src
    translation: ps-en-test21/test21.mt
    z_score: ps-en-test21/goldlabels/test21.da
about.size: 1000
