include: ../bases/truthfulqa
task: judge_meta_en_truthfulqa
tag: [judge_meta_en, judge_meta_truthfulqa, judge_meta_all]
language: "en"
