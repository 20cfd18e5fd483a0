include: ../bases/mlqe
task: judge_meta_en_mlqe_si
tag: [judge_meta_en, judge_meta_mlqe, judge_meta_all]
language: "en"
source:
  loader: file
  url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/direct-assessments/test/si-en-test.tar.gz
  sha256: c2617eeceef2a22160e8281fc75fd71476122243178fc447f56130c9b182a9f7
  member: si-en/test20.sien.df.short.tsv
  aligned: [si-en/test20.doc_ids]
