include: ../bases/multiwikiqa
task: judge_meta_lv_multiwikiqa
tag: [judge_meta_lv, judge_meta_multiwikiqa, judge_meta_all]
language: "lv"
source: {loader: multiwikiqa, survey: Latvian}
