include: ../bases/qrev
task: judge_meta_hr_qrev
tag: [judge_meta_hr, judge_meta_qrev, judge_meta_all]
language: "hr"
about.size: 1217
