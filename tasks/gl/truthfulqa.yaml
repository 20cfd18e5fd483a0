include: ../bases/truthfulqa
task: judge_meta_gl_truthfulqa
tag: [judge_meta_gl, judge_meta_truthfulqa, judge_meta_all]
language: "gl"
