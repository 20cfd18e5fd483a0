include: ../bases/memerag
task: judge_meta_en_memerag_ext
tag: [judge_meta_en, judge_meta_memerag, judge_meta_all]
language: "en"
source:
  url: https://raw.githubusercontent.com/amazon-science/MEMERAG/aa274f6e1faf8efed80ee41c3dbe24af0103a707/data/memerag_ext/en.jsonl
  sha256: 955020631266924c31a81691ca29f0f93e7e678e902b6135a9bc134f898f8f18
about.size: 226
