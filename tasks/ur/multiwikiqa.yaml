include: ../bases/multiwikiqa
task: judge_meta_ur_multiwikiqa
tag: [judge_meta_ur, judge_meta_multiwikiqa, judge_meta_all]
language: "ur"
source: {loader: multiwikiqa, survey: Urdu}
