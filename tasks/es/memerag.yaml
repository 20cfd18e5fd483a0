include: ../bases/memerag
task: judge_meta_es_memerag
tag: [judge_meta_es, judge_meta_memerag, judge_meta_all]
language: "es"
source:
  url: https://raw.githubusercontent.com/amazon-science/MEMERAG/aa274f6e1faf8efed80ee41c3dbe24af0103a707/data/memerag/es.jsonl
  sha256: f4eebf25c86b8f29f0f5d8cbd8f9c7209bb2b7f41271d7ad4b856e071714fadb
about.size: 563
