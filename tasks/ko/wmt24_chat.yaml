include: ../bases/wmt24_chat
task: judge_meta_ko_wmt24_chat
tag: [judge_meta_ko, judge_meta_wmt24_chat, judge_meta_all]
language: "ko"
source:
  url: https://raw.githubusercontent.com/WMT-Chat-task/chat-task-2024-results/394632f24291d1edcad035636b922c3e3d4dfb01/human_eval/docsqm2kor_ann.csv
  sha256: 8d5d529df6f65ef0385a7b70574af8697b8f1475e0ad034a58b98a2e252a4f5a
tables:
  texts:
    url: https://raw.githubusercontent.com/WMT-Chat-task/chat-task-2024-results/394632f24291d1edcad035636b922c3e3d4dfb01/all_submissions/en-ko.csv
    sha256: c5412ac74707587bc3d4df0434fc465c3b45dd0120300d8e57dfb44b4be39419
where: {target_language: ko}
about.size: 2200
