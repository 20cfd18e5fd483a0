include: ../bases/tata
task: judge_meta_yo_tata
tag: [judge_meta_yo, judge_meta_tata, judge_meta_all]
language: "yo"
where: {lang: yo}
about.size: 744
