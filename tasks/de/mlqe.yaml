include: ../bases/mlqe
task: judge_meta_de_mlqe
tag: [judge_meta_de, judge_meta_mlqe, judge_meta_all]
language: "de"
source:
  loader: file
  url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/direct-assessments/test/en-de-test.tar.gz
  sha256: 8fb22a42281fe334c247627e8bce76e3f842f55ba5b214efad26a890e6cfeef9
  member: en-de/test20.ende.df.short.tsv
  aligned: [en-de/test20.doc_ids]
