"""Sets across languages, labels without a fixed scale, and the ways to list and to add tasks."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import polyjudge
from polyjudge import Judge, PolyjudgeError
from polyjudge._catalog.tasks import task_entries, task_sets, tasks
from polyjudge._judging.plan import labelled_items
from polyjudge._judging.render import language_name
from server import between
from support import MODEL, ROOT, inspect_metrics, lm_eval_metrics, needs_data, run_inspect, run_lm_eval, value, write

Z_TASK = """\
task: zs
class: !function polyjudge.for_lm_eval.Task
language: "gl"
source: {path: z.csv}
columns: {id: id, system: system, input: id, response: text}
criteria: {translation: {column: [a, b, c], kind: interval, low: 0, high: 100, fixed_scale: false}}
about: {license: CC0-1.0, citation: Made up, labels: human}
"""


@pytest.fixture
def z_scores(server):
    """A task whose responses are the scores that the judge gives. Returns those, and the mean labels."""
    rng = np.random.default_rng(0)
    verdicts = rng.integers(0, 101, 40)
    labels = (verdicts[:, None] - 70) / 20 + rng.normal(0, 0.5, (40, 3))
    rows = [f"{n // 2},{('judge', 'other')[n % 2]},{verdicts[n]},{a},{b},{c}" for n, (a, b, c) in enumerate(labels)]
    write("z.csv", "\n".join(["id,system,text,a,b,c", *rows]))
    write("z.yaml", Z_TASK)
    server.reply = lambda prompt, body: f"[RESULT] {between(prompt, 'response')}"
    return verdicts, labels.mean(axis=1)


def test_z_scores_get_correlations_only(z_scores, server, cli):
    study = polyjudge.rate(polyjudge.load("z.yaml"), Judge(model=MODEL), output="study")
    rows = polyjudge.agreement(study)
    assert value(rows, "pearson", rater=MODEL) == pytest.approx(stats.pearsonr(*z_scores)[0])
    assert rows["statistic"].str.match("pearson|spearman|kendall|alpha|read").all(), set(rows["statistic"])
    metrics = lm_eval_metrics(run_lm_eval(server, "zs", include_path="."), "zs")
    assert metrics["spearman"] == pytest.approx(stats.spearmanr(*z_scores)[0]) and "mse" not in metrics

    card = " ".join(cli("agreement", "study").out.split())
    assert "only correlations" in card and "too high" not in card and "calibrate" not in card
    assert "no fixed scale" in cli("calibrate", "study", code=2).err
    assert "no fixed scale" in cli("explain", "study", "--disagreements", "--model", MODEL, "-o", "why", code=2).err
    cli("report", "study", "-o", "page.html")
    assert "Verdicts against" not in Path("page.html").read_text(encoding="utf-8")
    means = pd.DataFrame(cli("rank", "study", "--json").rows).query("method == 'mean'")
    assert (means["low"] <= means["value"]).all() and (means["value"] < 0).any()


def test_z_scores_are_sampled_evenly_and_share_the_signature_of_the_scorer(z_scores):
    study = polyjudge.load("z.yaml")
    first = [int(item.example.responses[item.system]) for item in labelled_items(study)[:5]]
    assert min(first) < 30 and max(first) > 70
    write("fixed.yaml", Z_TASK.replace("[a, b, c]", "text").replace(", fixed_scale: false", ""))
    rated = [polyjudge.rate(polyjudge.load(name), Judge(model=MODEL), limit=1) for name in ("z.yaml", "fixed.yaml")]
    assert rated[0].verdicts["signature"].item() == rated[1].verdicts["signature"].item()


def test_z_scores_are_not_learned(z_scores):
    from polyjudge._building.training_examples import ratings_to_learn

    with pytest.raises(PolyjudgeError, match="no fixed scale"):
        ratings_to_learn(polyjudge.load("z.yaml"), None)


@needs_data
def test_train_refuses_memerag_also_from_a_saved_study(server, cli):
    cli("rate", "judge_meta_hi_memerag", "--model", MODEL, "--limit", 1, "-o", "study")
    for source in ("judge_meta_hi_memerag", "study"):
        assert "ask that no model be trained" in cli("train", source, "--base", "any", "-o", "out", code=2).err


@pytest.mark.slow
@needs_data
def test_a_data_sets_languages_get_one_line_each_in_both_harnesses_and_a_plot(server, cli, capsys):
    name = "judge_meta_truthfulqa"
    results = run_lm_eval(server, name, limit=12)
    closing = capsys.readouterr().err
    log = run_inspect(f"polyjudge/{name}", limit=12)
    assert inspect_metrics(log, name) == pytest.approx(lm_eval_metrics(results, name), abs=1e-12)
    galician = lm_eval_metrics(results, "judge_meta_gl_truthfulqa")["agreement"]
    assert "in 5 languages" in closing and "Scorecard of" not in closing
    assert float(re.search(r"^gl Galician +(\S+)", closing, re.MULTILINE)[1]) == pytest.approx(galician, abs=0.005)

    cli("report", log.location, "-o", "page.html")
    plot = re.search(r'<table class="dots">.*?</table>', Path("page.html").read_text(encoding="utf-8"), re.DOTALL)[0]
    assert plot.count('class="dot"') == 5
    shown = re.search(r'Galician.*?class="value".*?>\s*(\S+)', plot, re.DOTALL)[1]
    assert float(shown.replace("\N{MINUS SIGN}", "-")) == pytest.approx(galician, abs=0.005)


def test_the_quick_index_agrees_with_the_files_and_every_default_task_is_in_three_sets():
    for name, entry in task_entries().items():
        spec = tasks()[name]
        assert (spec.task, spec.tag) == (name, entry.sets) and spec.about.kind
        if spec.tag:
            assert len(spec.tag) == 3 and {f"judge_meta_{spec.language}", "judge_meta_all"} < set(spec.tag)
    assert len(task_sets()["judge_meta_memerag"]) == 10


def test_every_language_has_a_name_in_the_prompts_of_every_pack():
    for pack in (ROOT / "scorers/packs").iterdir():
        codes = {spec.language for spec in tasks().values()} - {"luo"}  # whose name is its code
        assert all(language_name(code, pack.stem) != code for code in codes)
    assert language_name("arz", "eu") == "Egyptian Arabic"


def test_list_filters_by_language_and_kind(cli):
    rows = cli("list", "--language", "Hindi", "--kind", "RAG", "--json").rows
    assert [row["task"] for row in rows] == ["judge_meta_hi_memerag", "judge_meta_hi_memerag_ext"]
    assert re.search(r"judge_meta_uk_wmt24 \* .* human, derived, thin", cli("list", "--language", "uk").out)
    assert "Choose from: answer," in cli("list", "--kind", "rags", code=2).err
    assert "no task in the language" in cli("list", "--language", "tlh", code=2).err


def test_one_command_turns_a_sheet_into_a_checked_task(cli):
    write("sheet.csv", "id;pregunta;resposta;Ana;Xoán\n1;Que?;Si.;5;4\n2;Onde?;Aquí estar.;2;\n3;Como?;Así.;;\n")
    options = ["--human", "Ana", "--human", "Xoán", "--column", "input=pregunta", "--column", "response=resposta"]
    command = ["new", "task", "gl", "reviews", "--from", "sheet.csv", *options, "--scale", "1-5", "-o", "mine"]
    done = cli(*command, "--criterion", "fluency", "--license", "CC0-1.0")
    assert "is valid: the task judge_meta_gl_reviews, with 2 items" in done.out and "about.citation" in done.err
    study = polyjudge.load("mine/reviews.yaml")
    assert study.labels[["example", "criterion", "rater", "value"]].to_numpy().tolist() == [
        ["1", "fluency", "Ana", 5],
        ["1", "fluency", "Xoán", 4],
        ["2", "fluency", "Ana", 2],
    ]
    assert study.examples[1].input == "Onde?" and study.provenance[0].thin
    assert "already exists" in cli(*command, code=2).err
    assert "--from FILE" in cli("new", "task", "gl", "other", *options, code=2).err


@needs_data
def test_rank_says_whose_score_it_is_and_that_higher_is_worse(cli):
    shown = " ".join(cli("rank", "judge_meta_sr_qrev").err.split())
    assert "polyjudge's own. Higher is worse." in shown


@needs_data
def test_thin_labels_name_no_best_judge(cli):
    shown = " ".join(cli("agreement", "judge_meta_is_wmt24").out.split())
    assert "these labels are thin" in shown and "lead is clear" not in shown and "is polyjudge's own" in shown
