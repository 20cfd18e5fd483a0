include: ../bases/wmt24_chat
task: judge_meta_de_wmt24_chat
tag: [judge_meta_de, judge_meta_wmt24_chat, judge_meta_all]
language: "de"
source:
  url: https://raw.githubusercontent.com/WMT-Chat-task/chat-task-2024-results/394632f24291d1edcad035636b922c3e3d4dfb01/human_eval/docsqm2deu_ann.csv
  sha256: 29f71a7a4c53ac53450e0042aeb6042a6b845a0fedb05a738760a33300e12305
tables:
  texts:
    url: https://raw.githubusercontent.com/WMT-Chat-task/chat-task-2024-results/394632f24291d1edcad035636b922c3e3d4dfb01/all_submissions/en-de.csv
    sha256: f8f460a8284cadf34c3270820300f8187823f806dd9f6f950b1765f29d004f48
where: {target_language: de}
about.size: 3255
