include: ../bases/wmt24_chat
task: judge_meta_en_wmt24_chat_fr
tag: [judge_meta_en, judge_meta_wmt24_chat, judge_meta_all]
language: "en"
source:
  url: https://raw.githubusercontent.com/WMT-Chat-task/chat-task-2024-results/394632f24291d1edcad035636b922c3e3d4dfb01/human_eval/docsqm2fra_ann.csv
  sha256: e76cb4451e56d12c865a81e6d496fd4cff42762c58f740fe75eae330dcc31400
tables:
  texts:
    url: https://raw.githubusercontent.com/WMT-Chat-task/chat-task-2024-results/394632f24291d1edcad035636b922c3e3d4dfb01/all_submissions/en-fr.csv
    sha256: 5bea01578aa854efa44149ef8c5a3754100bc2956d8d9a8bb8b20df95738602f
where: {target_language: en}
about.size: 2988
