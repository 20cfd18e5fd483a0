include: ../bases/multiwikiqa
task: judge_meta_sv_multiwikiqa
tag: [judge_meta_sv, judge_meta_multiwikiqa, judge_meta_all]
language: "sv"
source: {loader: multiwikiqa, survey: Swedish}
