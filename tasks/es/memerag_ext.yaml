include: ../bases/memerag
task: judge_meta_es_memerag_ext
tag: [judge_meta_es, judge_meta_memerag, judge_meta_all]
language: "es"
source:
  url: https://raw.githubusercontent.com/amazon-science/MEMERAG/aa274f6e1faf8efed80ee41c3dbe24af0103a707/data/memerag_ext/es.jsonl
  sha256: 8be1e76d5b8e04a988cef92454a62fd6ddac327f26d07dada1cb1d16b7a01a5d
about.size: 276
