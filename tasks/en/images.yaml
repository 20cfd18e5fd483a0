task: judge_meta_en_images
class: !function polyjudge.for_lm_eval.Task
version: 1
language: "en"
source: {loader: descriptions}
columns: {id: id, group: img_file, input: article_text, images: image, response: description, rater: anon_worker_id}
criteria:
  image_description: {column: q_overall.postimg, kind: ordinal, low: 1, high: 5}
about:
  license: MIT
  citation: Kreiss et al. 2022 (arXiv 2205.10646)
  labels: human
  kind: image
  thin: true
  size: 270
  note: Needs a judge that sees images. The raters agree little, and the photos' own terms are not stated.
