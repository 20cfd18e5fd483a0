include: ../bases/tata
task: judge_meta_ar_tata
tag: [judge_meta_ar, judge_meta_tata, judge_meta_all]
language: "ar"
where: {lang: ar}
about.size: 752
