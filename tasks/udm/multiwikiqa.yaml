include: ../bases/multiwikiqa
task: judge_meta_udm_multiwikiqa
tag: [judge_meta_udm, judge_meta_multiwikiqa, judge_meta_all]
language: "udm"
source: {loader: multiwikiqa, survey: Udmurt}
