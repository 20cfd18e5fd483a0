include: ../bases/tata
task: judge_meta_sw_tata
tag: [judge_meta_sw, judge_meta_tata, judge_meta_all]
language: "sw"
where: {lang: sw}
about.size: 735
