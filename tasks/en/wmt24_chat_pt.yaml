include: ../bases/wmt24_chat
task: judge_meta_en_wmt24_chat_pt
tag: [judge_meta_en, judge_meta_wmt24_chat, judge_meta_all]
language: "en"
source:
  url: https://raw.githubusercontent.com/WMT-Chat-task/chat-task-2024-results/394632f24291d1edcad035636b922c3e3d4dfb01/human_eval/docsqm2por_ann.csv
  sha256: 9058f007a686f291e63b7b9d0e044aec5025abaf5cf24a6de48aaab66f51639b
tables:
  texts:
    url: https://raw.githubusercontent.com/WMT-Chat-task/chat-task-2024-results/394632f24291d1edcad035636b922c3e3d4dfb01/all_submissions/en-pt.csv
    sha256: f2092c0a00e76dbf818fbfc25c1e1c95dafff1133865001df11b7829f0a5d704
where: {target_language: en}
about.size: 2250
