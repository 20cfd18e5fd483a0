include: ../bases/memerag
task: judge_meta_fr_memerag_ext
tag: [judge_meta_fr, judge_meta_memerag, judge_meta_all]
language: "fr"
source:
  url: https://raw.githubusercontent.com/amazon-science/MEMERAG/aa274f6e1faf8efed80ee41c3dbe24af0103a707/data/memerag_ext/fr.jsonl
  sha256: 0a92c5364978c6d86ef9e0e721391213dd41256a2bbe92e03dbb22e342b92281
about.size: 370
