include: ../bases/basse
task: judge_meta_eu_basse
tag: [judge_meta_eu, judge_meta_basse, judge_meta_all]
language: "eu"
recorded: {loader: basse_judges}
about.judge_warnings:
  selene: >-
    1,077 of its 4,500 published scores are a 3 that cannot be read from its reply
    (see judge_meta_eu_basse_reread)
  Qwen2.5-7B-Instruct: >-
    1,622 of its 4,500 published scores are a 3 where its reply gives another score
    (see judge_meta_eu_basse_reread)
