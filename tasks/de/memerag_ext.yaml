include: ../bases/memerag
task: judge_meta_de_memerag_ext
tag: [judge_meta_de, judge_meta_memerag, judge_meta_all]
language: "de"
source:
  url: https://raw.githubusercontent.com/amazon-science/MEMERAG/aa274f6e1faf8efed80ee41c3dbe24af0103a707/data/memerag_ext/de.jsonl
  sha256: ebf085cf2c9a3cdc4a495aba3e4c21a890209fafcda49852166a3045d3cf7118
about.size: 272
