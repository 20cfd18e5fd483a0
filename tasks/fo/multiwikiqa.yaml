include: ../bases/multiwikiqa
task: judge_meta_fo_multiwikiqa
tag: [judge_meta_fo, judge_meta_multiwikiqa, judge_meta_all]
language: "fo"
source: {loader: multiwikiqa, survey: Faroese}
