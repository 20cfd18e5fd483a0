include: ../bases/multiwikiqa
task: judge_meta_nb_multiwikiqa
tag: [judge_meta_nb, judge_meta_multiwikiqa, judge_meta_all]
language: "nb"
source: {loader: multiwikiqa, survey: Norwegian Bokmål}
