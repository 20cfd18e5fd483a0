include: ../bases/cendol_chat
task: judge_meta_id_cendol_chat1
tag: [judge_meta_id, judge_meta_cendol, judge_meta_all]
language: "id"
source:
  url: https://raw.githubusercontent.com/IndoNLP/cendol/a34d590f1c7b82538cf0139eedb09b1b04382c0d/evaluation/human_eval/human_eval_phase_1.csv
  sha256: 66e17a6c25dbd3d7518bc92d84aed48bfc3755db5fcef653bb5eee01d887d810
about.size: 300
