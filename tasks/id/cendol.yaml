include: ../bases/cendol
task: judge_meta_id_cendol
tag: [judge_meta_id, judge_meta_cendol, judge_meta_all]
language: "id"
source:
  url: https://raw.githubusercontent.com/IndoNLP/cendol/a34d590f1c7b82538cf0139eedb09b1b04382c0d/evaluation/human_eval/human_eval_task_ind.csv
  sha256: 3ba492a072cc5ac8e939705cbd1e748f1a3f12920bda5e1702c0445059eb88b5
about.size: 660
