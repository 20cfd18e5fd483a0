include: ../bases/multiwikiqa
task: judge_meta_tr_multiwikiqa
tag: [judge_meta_tr, judge_meta_multiwikiqa, judge_meta_all]
language: "tr"
source: {loader: multiwikiqa, survey: Turkish}
