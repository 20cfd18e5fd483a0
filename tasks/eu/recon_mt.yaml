include: ../bases/recon
task: judge_meta_eu_recon_mt
language: "eu"
source:
  loader: mjudge
  file: mt-guality-test/mt_recon/recon_io_eu_mt.jsonl
  english: evaluation/benchmarks/recon/recon_en.jsonl
  rows: 500
criteria:
  recon_mt: {column: gold, kind: ordinal, low: 1, high: 5, language: "en"}
about.note: Unrevised machine translation of the instruction and response.
