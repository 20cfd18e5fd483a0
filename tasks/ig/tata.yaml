include: ../bases/tata
task: judge_meta_ig_tata
tag: [judge_meta_ig, judge_meta_tata, judge_meta_all]
language: "ig"
where: {lang: ig}
about.size: 748
