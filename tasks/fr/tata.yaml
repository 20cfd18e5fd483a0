include: ../bases/tata
task: judge_meta_fr_tata
tag: [judge_meta_fr, judge_meta_tata, judge_meta_all]
language: "fr"
where: {lang: fr}
about.size: 748
