include: ../bases/mlqe
task: judge_meta_en_mlqe_ne
tag: [judge_meta_en, judge_meta_mlqe, judge_meta_all]
language: "en"
source:
  loader: file
  url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/direct-assessments/test/ne-en-test.tar.gz
  sha256: aacf88de7dbeb7a0ed27f6202e6b897e47525572f195086f30d5f63a289c7a3f
  member: ne-en/test20.neen.df.short.tsv
  aligned: [ne-en/test20.doc_ids]
