include: ../bases/memerag
task: judge_meta_hi_memerag
tag: [judge_meta_hi, judge_meta_memerag, judge_meta_all]
language: "hi"
source:
  url: https://raw.githubusercontent.com/amazon-science/MEMERAG/aa274f6e1faf8efed80ee41c3dbe24af0103a707/data/memerag/hi.jsonl
  sha256: cd833264ae10e287bbc3c4d2ff8e9d955565588cf9d968957825f18a694eef06
about.size: 351
