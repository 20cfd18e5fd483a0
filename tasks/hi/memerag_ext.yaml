include: ../bases/memerag
task: judge_meta_hi_memerag_ext
tag: [judge_meta_hi, judge_meta_memerag, judge_meta_all]
language: "hi"
source:
  url: https://raw.githubusercontent.com/amazon-science/MEMERAG/aa274f6e1faf8efed80ee41c3dbe24af0103a707/data/memerag_ext/hi.jsonl
  sha256: c11d31f4c2e249d9818d9e194cadfd85897558a1597a86cc9e6674a76f0895ac
about.size: 208
