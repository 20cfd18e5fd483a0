include: ../bases/memerag
task: judge_meta_fr_memerag
tag: [judge_meta_fr, judge_meta_memerag, judge_meta_all]
language: "fr"
source:
  url: https://raw.githubusercontent.com/amazon-science/MEMERAG/aa274f6e1faf8efed80ee41c3dbe24af0103a707/data/memerag/fr.jsonl
  sha256: 17410dc1035ac64ba197dae889c0902b820b5c0d72210d5d1db919257419b34c
about.size: 540
