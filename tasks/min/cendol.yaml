include: ../bases/cendol_translation
task: judge_meta_min_cendol
tag: [judge_meta_min, judge_meta_cendol, judge_meta_all]
language: "min"
source:
  url: https://raw.githubusercontent.com/IndoNLP/cendol/a34d590f1c7b82538cf0139eedb09b1b04382c0d/evaluation/human_eval/human_eval_task_min.csv
  sha256: 8cd93cda7cc9699eab69ff20aee6bb00ca167c3d19820243a866116aa982c6bd
where: {prompt: {lacks: terjemahannya dalam bahasa Indonesia}}
about.size: 330
