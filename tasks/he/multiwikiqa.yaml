include: ../bases/multiwikiqa
task: judge_meta_he_multiwikiqa
tag: [judge_meta_he, judge_meta_multiwikiqa, judge_meta_all]
language: "he"
source: {loader: multiwikiqa, survey: Hebrew}
