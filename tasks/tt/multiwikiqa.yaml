include: ../bases/multiwikiqa
task: judge_meta_tt_multiwikiqa
tag: [judge_meta_tt, judge_meta_multiwikiqa, judge_meta_all]
language: "tt"
source: {loader: multiwikiqa, survey: Tatar}
