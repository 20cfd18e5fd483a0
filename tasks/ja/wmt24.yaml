include: ../bases/wmt24
task: judge_meta_ja_wmt24
tag: [judge_meta_ja, judge_meta_wmt24, judge_meta_all]
language: "ja"
about.size: 300
