include: ../bases/multiwikiqa
task: judge_meta_os_multiwikiqa
tag: [judge_meta_os, judge_meta_multiwikiqa, judge_meta_all]
language: "os"
source: {loader: multiwikiqa, survey: Ossetian}
