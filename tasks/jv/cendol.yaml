include: ../bases/cendol_translation
task: judge_meta_jv_cendol
tag: [judge_meta_jv, judge_meta_cendol, judge_meta_all]
language: "jv"
source:
  url: https://raw.githubusercontent.com/IndoNLP/cendol/a34d590f1c7b82538cf0139eedb09b1b04382c0d/evaluation/human_eval/human_eval_task_jav.csv
  sha256: 8014337a551f2736468321ee08915c25bf84d3960b1716550077083ddd791281
where: {prompt: {lacks: terjemahannya dalam bahasa Indonesia}}
about.size: 330
