include: ../bases/multiwikiqa
task: judge_meta_da_multiwikiqa
tag: [judge_meta_da, judge_meta_multiwikiqa, judge_meta_all]
language: "da"
source: {loader: multiwikiqa, survey: Danish}
