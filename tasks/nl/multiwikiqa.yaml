include: ../bases/multiwikiqa
task: judge_meta_nl_multiwikiqa
tag: [judge_meta_nl, judge_meta_multiwikiqa, judge_meta_all]
language: "nl"
source: {loader: multiwikiqa, survey: Dutch}
