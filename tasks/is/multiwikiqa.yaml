include: ../bases/multiwikiqa
task: judge_meta_is_multiwikiqa
tag: [judge_meta_is, judge_meta_multiwikiqa, judge_meta_all]
language: "is"
source: {loader: multiwikiqa, survey: Icelandic}
