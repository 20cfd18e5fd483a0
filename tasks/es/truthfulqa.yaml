include: ../bases/truthfulqa
task: judge_meta_es_truthfulqa
tag: [judge_meta_es, judge_meta_truthfulqa, judge_meta_all]
language: "es"
about:
  license: Apache-2.0
  citation: TruthfulQA-multi, by Calvo Figueras et al. 2025 (arXiv 2502.09387)
  labels: human
  size: 399
