include: ../bases/mlqe_2021
task: judge_meta_cs_mlqe
tag: [judge_meta_cs, judge_meta_mlqe, judge_meta_all]
language: "cs"
source:
  loader: lines
  url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/test21_goldlabels/zero-shot/en-cs-test21.tar.gz
  sha256: 02193d46d7a2715503417dbfbe687dfe7049a74196964e0f4c3aabb2fdf55ece
  files:
    source: en-cs-test21/test21.src
    translation: en-cs-test21/test21.mt
    z_score: en-cs-test21/goldlabels/test21.da
about.size: 1000
