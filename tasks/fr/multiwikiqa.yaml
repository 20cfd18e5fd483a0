include: ../bases/multiwikiqa
task: judge_meta_fr_multiwikiqa
tag: [judge_meta_fr, judge_meta_multiwikiqa, judge_meta_all]
language: "fr"
source: {loader: multiwikiqa, survey: French}
