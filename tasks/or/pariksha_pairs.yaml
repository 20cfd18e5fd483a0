include: ../bases/pariksha_pairs
task: judge_meta_or_pariksha_pairs
tag: [judge_meta_or, judge_meta_pariksha, judge_meta_all]
version: 2  # the judge is told in words that a response is empty, as three of these are
language: "or"
about.size: 550
