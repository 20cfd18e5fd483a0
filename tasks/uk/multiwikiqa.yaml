include: ../bases/multiwikiqa
task: judge_meta_uk_multiwikiqa
tag: [judge_meta_uk, judge_meta_multiwikiqa, judge_meta_all]
language: "uk"
source: {loader: multiwikiqa, survey: Ukrainian}
