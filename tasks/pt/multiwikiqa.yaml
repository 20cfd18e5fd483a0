include: ../bases/multiwikiqa
task: judge_meta_pt_multiwikiqa
tag: [judge_meta_pt, judge_meta_multiwikiqa, judge_meta_all]
language: "pt"
source: {loader: multiwikiqa, survey: Portuguese}
