include: ../bases/mlqe
task: judge_meta_en_mlqe_ro
tag: [judge_meta_en, judge_meta_mlqe, judge_meta_all]
language: "en"
source:
  loader: file
  url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/direct-assessments/test/ro-en-test.tar.gz
  sha256: da29ec0efb65e5c99b26b0c67c12544842d286b6fd5467d9c3dec25a3c07e6d9
  member: ro-en/test20.roen.df.short.tsv
  aligned: [ro-en/test20.doc_ids]
