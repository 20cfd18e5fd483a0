include: ../bases/memerag
task: judge_meta_en_memerag
tag: [judge_meta_en, judge_meta_memerag, judge_meta_all]
language: "en"
source:
  url: https://raw.githubusercontent.com/amazon-science/MEMERAG/aa274f6e1faf8efed80ee41c3dbe24af0103a707/data/memerag/en.jsonl
  sha256: 0d0f98d31a83c7cab339b8ebaa04fa87bfb2c46d480f80aabb3ba06d95d36b70
about.size: 400
