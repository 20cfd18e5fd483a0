include: ../bases/tata
task: judge_meta_en_tata
tag: [judge_meta_en, judge_meta_tata, judge_meta_all]
language: "en"
where: {lang: en}
about.size: 792
