include: ../bases/basse
task: judge_meta_eu_basse_round2
language: "eu"
source: {loader: basse, round: 2}
about.size: 105
about.note: One round with three raters, for the agreement among them.
