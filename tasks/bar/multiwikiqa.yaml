include: ../bases/multiwikiqa
task: judge_meta_bar_multiwikiqa
tag: [judge_meta_bar, judge_meta_multiwikiqa, judge_meta_all]
language: "bar"
source: {loader: multiwikiqa, survey: Bavarian}
