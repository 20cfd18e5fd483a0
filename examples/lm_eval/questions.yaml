# An ordinary generative task. `class` and `judge` add the judge metric. From this folder:
#
#   lm_eval --include_path . --tasks basque_questions --model hf --model_args pretrained=MODEL --apply_chat_template
#
# To generate now and judge later, add `--predict_only --output_path out`, and then:
#
#   polyjudge rate out/*/samples_*.jsonl --model openai/gpt-4o --criterion correctness --language eu -o verdicts
task: basque_questions
class: !function polyjudge.for_lm_eval.JudgedTask
judge:
  model: openai/gpt-4o
  criterion: correctness
  language: "eu"
  response: raw

dataset_path: json
dataset_kwargs: {data_files: {test: questions.jsonl}}
test_split: test
output_type: generate_until
doc_to_text: question
doc_to_target: answer
generation_kwargs: {until: [], max_gen_toks: 64}
metric_list:
  - {metric: exact_match, aggregation: mean, higher_is_better: true}
