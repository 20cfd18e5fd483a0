include: ../bases/recon
task: judge_meta_es_recon_translated
language: "es"
source:
  loader: mjudge
  file: evaluation/benchmarks/recon/recon_es.jsonl
  english: evaluation/benchmarks/recon/recon_en.jsonl
  rows: 500
criteria:
  recon_translated: {column: gold, kind: ordinal, low: 1, high: 5, language: "es"}
about.note: Unrevised machine translation of everything. About a fifth of the references and rubrics are damaged.
