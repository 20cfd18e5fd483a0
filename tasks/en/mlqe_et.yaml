include: ../bases/mlqe
task: judge_meta_en_mlqe_et
tag: [judge_meta_en, judge_meta_mlqe, judge_meta_all]
language: "en"
source:
  loader: file
  url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/direct-assessments/test/et-en-test.tar.gz
  sha256: 691d66d2c7b8beeb19fb7169b63420a24bd9b8fe51671d7cdf432fa225294505
  member: et-en/test20.eten.df.short.tsv
  aligned: [et-en/test20.doc_ids]
