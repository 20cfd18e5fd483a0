include: ../bases/multiwikiqa
task: judge_meta_pl_multiwikiqa
tag: [judge_meta_pl, judge_meta_multiwikiqa, judge_meta_all]
language: "pl"
source: {loader: multiwikiqa, survey: Polish}
