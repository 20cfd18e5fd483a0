include: ../bases/basse
task: judge_meta_eu_basse_reread
language: "eu"
recorded: {loader: basse_judges_reread}
about.note: The recorded judges' scores are read from their replies, so Selene's and Qwen's differ from the published ones.
