include: ../bases/basse
task: judge_meta_eu_basse_round1
language: "eu"
source: {loader: basse, round: 1}
about.size: 210
about.note: One round with three raters, for the agreement among them.
