include: ../bases/multiwikiqa
task: judge_meta_zh_multiwikiqa
tag: [judge_meta_zh, judge_meta_multiwikiqa, judge_meta_all]
language: "zh"
source: {loader: multiwikiqa, survey: Simplified Mandarin}
