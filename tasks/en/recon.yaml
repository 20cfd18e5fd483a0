include: ../bases/recon
task: judge_meta_en_recon
tag: [judge_meta_en, judge_meta_recon, judge_meta_all]
language: "en"
source:
  loader: mjudge
  file: evaluation/benchmarks/recon/recon_en.jsonl
  english: evaluation/benchmarks/recon/recon_en.jsonl
  rows: 500
criteria:
  recon: {column: gold, kind: ordinal, low: 1, high: 5, language: "en"}
