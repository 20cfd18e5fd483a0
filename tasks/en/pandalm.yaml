task: judge_meta_en_pandalm
tag: [judge_meta_en, judge_meta_pandalm, judge_meta_all]
class: !function polyjudge.for_lm_eval.Task
version: 1
language: "en"
source:
  url: https://raw.githubusercontent.com/WeOpenML/PandaLM/3871806e72b4832f815ecafd24d3503c73403f48/data/testset-v1.json
  sha256: cc154f9067c7382d7ea86f8f246511a5e1ac87e1fddd845c5938d789505b07a4
tables:
  gpt:
    url: https://raw.githubusercontent.com/WeOpenML/PandaLM/3871806e72b4832f815ecafd24d3503c73403f48/data/gpt-3.5-turbo-testset-v1.json
    sha256: 4c00aa7b3eeae504050a037422ba6f5b0a2ee041680f47bb77b8a4b549b128e3
  pandalm:
    url: https://raw.githubusercontent.com/WeOpenML/PandaLM/3871806e72b4832f815ecafd24d3503c73403f48/data/pandalm-7b-testset-v1.json
    sha256: 9a40b62a7bb2aa87ca77eb8bfcb51539b5a62f974ce91678d30e834d65ed0a7e
prepare:
  - join: {table: gpt, keys: idx, take: gpt_result}
  - join: {table: pandalm, keys: idx, take: pandalm_result}
  - add: {prompt: "{instruction}\n\n{input}", gpt-3.5-turbo: "{gpt_result}", pandalm-7b: "{pandalm_result}"}
  - number: {into: question, by: prompt}
  - extract: {column: cmp_key, pattern: '(?P<model1>.+)_(?P<model2>.+)'}
  - remove: [instruction, input, gpt_result, pandalm_result, cmp_key]
columns: {id: idx, group: question, input: prompt, system: model1, response: response1, system_b: model2, response_b: response2}
criteria:
  preference:
    column: [annotator1, annotator2, annotator3]
    judges: [gpt-3.5-turbo, pandalm-7b]
    kind: preference
    map: {1: A, 2: B, 0: tie}
    missing: garbage
about:
  license: Apache-2.0
  citation: PandaLM, by Wang et al. 2023 (arXiv 2306.05087)
  labels: human
  kind: preference
  size: 999
  note: Pairs on which the raters differed widely were removed, so their agreement looks better than it was.
