include: ../bases/recon
task: judge_meta_eu_recon_translated
language: "eu"
source:
  loader: mjudge
  file: evaluation/benchmarks/recon/recon_eu.jsonl
  english: evaluation/benchmarks/recon/recon_en.jsonl
  rows: 500
criteria:
  recon_translated: {column: gold, kind: ordinal, low: 1, high: 5, language: "eu"}
about.note: Unrevised machine translation of everything. About a quarter of the references and rubrics are damaged.
