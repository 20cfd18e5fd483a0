include: ../bases/multiwikiqa
task: judge_meta_ru_multiwikiqa
tag: [judge_meta_ru, judge_meta_multiwikiqa, judge_meta_all]
language: "ru"
source: {loader: multiwikiqa, survey: Russian}
