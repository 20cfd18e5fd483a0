include: ../bases/tata
task: judge_meta_pt_tata
tag: [judge_meta_pt, judge_meta_tata, judge_meta_all]
language: "pt"
where: {lang: pt}
about.size: 732
