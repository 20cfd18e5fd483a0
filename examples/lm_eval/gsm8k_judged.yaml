# lm-eval's task gsm8k, with a judge. `polyjudge new judged TASK` writes such a file. From this folder:
#
#   lm_eval --include_path . --tasks gsm8k_judged --model hf --model_args pretrained=MODEL --limit 20
task: gsm8k_judged
class: !function polyjudge.for_lm_eval.JudgedTask
extends: gsm8k
judge:
  model: openai/gpt-4o
  criterion: [correctness, Is each step explained?]
  threshold: 4
  language: "en"
  response: raw  # the model's whole answer, and not the number that a filter takes from it
