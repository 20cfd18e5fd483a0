include: ../bases/multiwikiqa
task: judge_meta_el_multiwikiqa
tag: [judge_meta_el, judge_meta_multiwikiqa, judge_meta_all]
language: "el"
source: {loader: multiwikiqa, survey: Greek}
