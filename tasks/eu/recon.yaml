include: ../bases/recon
task: judge_meta_eu_recon
tag: [judge_meta_eu, judge_meta_recon, judge_meta_all]
language: "eu"
source:
  loader: mjudge
  file: evaluation/benchmarks/recon/recon_io_eu.jsonl
  english: evaluation/benchmarks/recon/recon_en.jsonl
  rows: 500
criteria:
  recon: {column: gold, kind: ordinal, low: 1, high: 5, language: "en"}
