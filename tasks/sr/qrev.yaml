include: ../bases/qrev
task: judge_meta_sr_qrev
tag: [judge_meta_sr, judge_meta_qrev, judge_meta_all]
language: "sr"
about.size: 1057
