include: ../bases/multiwikiqa
task: judge_meta_ba_multiwikiqa
tag: [judge_meta_ba, judge_meta_multiwikiqa, judge_meta_all]
language: "ba"
source: {loader: multiwikiqa, survey: Bashkir}
