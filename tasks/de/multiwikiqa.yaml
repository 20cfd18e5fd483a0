include: ../bases/multiwikiqa
task: judge_meta_de_multiwikiqa
tag: [judge_meta_de, judge_meta_multiwikiqa, judge_meta_all]
language: "de"
source: {loader: multiwikiqa, survey: German}
