include: ../bases/multiwikiqa
task: judge_meta_kaa_multiwikiqa
tag: [judge_meta_kaa, judge_meta_multiwikiqa, judge_meta_all]
language: "kaa"
source: {loader: multiwikiqa, survey: Kara-Kalpak}
