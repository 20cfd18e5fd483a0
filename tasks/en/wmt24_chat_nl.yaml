include: ../bases/wmt24_chat
task: judge_meta_en_wmt24_chat_nl
tag: [judge_meta_en, judge_meta_wmt24_chat, judge_meta_all]
language: "en"
source:
  url: https://raw.githubusercontent.com/WMT-Chat-task/chat-task-2024-results/394632f24291d1edcad035636b922c3e3d4dfb01/human_eval/docsqm2nld_ann.csv
  sha256: a3abda572aa51dadc4136d7e7fa3a98fef238d5a95abee0232f27d33c0cb7aa3
tables:
  texts:
    url: https://raw.githubusercontent.com/WMT-Chat-task/chat-task-2024-results/394632f24291d1edcad035636b922c3e3d4dfb01/all_submissions/en-nl.csv
    sha256: 48765e94355bd07aad3aa00a1a4ad5c1ccb3f90f5ee859c7c698893c4e90d1fc
where: {target_language: en}
about.size: 1750
