include: ../bases/multiwikiqa
task: judge_meta_hy_multiwikiqa
tag: [judge_meta_hy, judge_meta_multiwikiqa, judge_meta_all]
language: "hy"
source: {loader: multiwikiqa, survey: Armenian}
