include: ../bases/memerag
task: judge_meta_de_memerag
tag: [judge_meta_de, judge_meta_memerag, judge_meta_all]
language: "de"
source:
  url: https://raw.githubusercontent.com/amazon-science/MEMERAG/aa274f6e1faf8efed80ee41c3dbe24af0103a707/data/memerag/de.jsonl
  sha256: 09211617ab22668576862c4cc6c0a7466a92e4910174a34bad38d00274f8e60b
about.size: 468
