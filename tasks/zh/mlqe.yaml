include: ../bases/mlqe
task: judge_meta_zh_mlqe
tag: [judge_meta_zh, judge_meta_mlqe, judge_meta_all]
language: "zh"
source:
  loader: file
  url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/direct-assessments/test/en-zh-test.tar.gz
  sha256: 7cf1e16d762faf29e40b31d6aef91e249e72c8a0bb6053b9b125d3c699259503
  member: en-zh/test20.enzh.df.short.tsv
  aligned: [en-zh/test20.doc_ids]
