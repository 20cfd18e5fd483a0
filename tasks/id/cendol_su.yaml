include: ../bases/cendol_translation
task: judge_meta_id_cendol_su
tag: [judge_meta_id, judge_meta_cendol, judge_meta_all]
language: "id"
source:
  url: https://raw.githubusercontent.com/IndoNLP/cendol/a34d590f1c7b82538cf0139eedb09b1b04382c0d/evaluation/human_eval/human_eval_task_sun.csv
  sha256: 07d386906fd643e833d4c3ee398b77f0373792c0e3272b724fe4b57122e6499f
where: {prompt: {contains: terjemahannya dalam bahasa Indonesia}}
about.size: 330
