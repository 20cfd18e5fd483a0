task: judge_meta_en_llmbar
tag: [judge_meta_en, judge_meta_llmbar, judge_meta_all]
class: !function polyjudge.for_lm_eval.Task
version: 1
language: "en"
source: {loader: llmbar}
recorded: {loader: llmbar_judges}
columns: {id: id, input: input, response: output_1, response_b: output_2}
criteria:
  instruction_following: {column: label, kind: preference, ties: false, map: {1: A, 2: B}}
about:
  license: MIT
  citation: LLMBar, by Zeng et al., ICLR 2024
  labels: human
  kind: preference
  size: 419
  note: Labelled by its authors. Most pairs are built so that the worse output looks better.
