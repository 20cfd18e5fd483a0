include: ../bases/multiwikiqa
task: judge_meta_fi_multiwikiqa
tag: [judge_meta_fi, judge_meta_multiwikiqa, judge_meta_all]
language: "fi"
source: {loader: multiwikiqa, survey: Finnish}
