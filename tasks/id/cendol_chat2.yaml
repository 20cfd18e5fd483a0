include: ../bases/cendol_chat
task: judge_meta_id_cendol_chat2
tag: [judge_meta_id, judge_meta_cendol, judge_meta_all]
language: "id"
source:
  url: https://raw.githubusercontent.com/IndoNLP/cendol/a34d590f1c7b82538cf0139eedb09b1b04382c0d/evaluation/human_eval/human_eval_phase_2.csv
  sha256: de8fb1ea335603a800ae9fc8f503089349880a343c2a1e3d01f308c713b21440
about.size: 360
