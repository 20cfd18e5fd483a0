include: ../bases/afrimte
task: judge_meta_fr_afrimte
tag: [judge_meta_fr, judge_meta_afrimte, judge_meta_all]
language: "fr"
source:
  loader: lines
  url: https://raw.githubusercontent.com/masakhane-io/africomet/a57b4df168f1086e7fa63d1effc7afa5c4a852c9/wmt2024_challenge_set.tgz
  sha256: 9b5f42c23c6ee7f2411ba66a77b9bc78abcaee70e3a88a1538fc7c69492b1f4d
  files:
    source: AfriMTE-ade-devtest-v2-with-score/AfriMTE-ade-devtest-v2.eng-fra.src.txt
    translation: AfriMTE-ade-devtest-v2-with-score/AfriMTE-ade-devtest-v2.eng-fra.hyp-1.txt
    reference: AfriMTE-ade-devtest-v2-with-score/AfriMTE-ade-devtest-v2.eng-fra.ref.txt
    z_score: AfriMTE-ade-devtest-v2-with-score/AfriMTE-ade-devtest-v2.eng-fra.score.txt
about.size: 250
