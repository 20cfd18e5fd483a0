include: ../bases/multiwikiqa
task: judge_meta_en_multiwikiqa
tag: [judge_meta_en, judge_meta_multiwikiqa, judge_meta_all]
language: "en"
source: {loader: multiwikiqa, survey: American English}
