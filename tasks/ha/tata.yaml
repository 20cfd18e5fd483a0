include: ../bases/tata
task: judge_meta_ha_tata
tag: [judge_meta_ha, judge_meta_tata, judge_meta_all]
language: "ha"
where: {lang: ha}
about.size: 748
