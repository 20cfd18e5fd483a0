include: ../bases/multiwikiqa
task: judge_meta_et_multiwikiqa
tag: [judge_meta_et, judge_meta_multiwikiqa, judge_meta_all]
language: "et"
source: {loader: multiwikiqa, survey: Estonian}
