include: ../bases/multiwikiqa
task: judge_meta_lt_multiwikiqa
tag: [judge_meta_lt, judge_meta_multiwikiqa, judge_meta_all]
language: "lt"
source: {loader: multiwikiqa, survey: Lithuanian}
