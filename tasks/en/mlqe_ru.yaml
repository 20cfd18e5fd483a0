include: ../bases/mlqe
task: judge_meta_en_mlqe_ru
tag: [judge_meta_en, judge_meta_mlqe, judge_meta_all]
language: "en"
source:
  loader: file
  url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/direct-assessments/test/ru-en-test.tar.gz
  sha256: be1d47bb44c0f8beaf7efc856ba0794b16c605ae5901b00a2376476f28405037
  member: ru-en/test20.ruen.df.short.tsv
  aligned: [ru-en/test20.doc_ids]
