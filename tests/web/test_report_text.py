"""What the report says, read from its HTML with no browser."""

import html
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import polyjudge
from polyjudge._analysis.bias import bias_rows, favoured_side
from polyjudge._analysis.ranking.data import ranking_data
from polyjudge._analysis.ranking.overview import ranking_overview
from polyjudge._analysis.scorecard import notes, wording
from polyjudge._records.rating import Rating
from polyjudge._records.task_spec import Provenance
from polyjudge._web.report.direction import direction
from polyjudge._web.report.language_names import language_names
from polyjudge._workflows.rank import rank_results
from polyjudge._workflows.report import report
from polyjudge._workflows.scorecard import scorecard
from support import MODEL, ROOT, needs_data, value, write

TASK = """\
task: NAME
class: !function polyjudge.for_lm_eval.Task
language: "eu"
source: {path: NAME.csv}
columns: {id: id, input: input, response: response}
criteria: {fluency: {column: score, low: 1, high: 5, judges: [a, b]}}
about: {license: CC0-1.0, citation: Made up, labels: human}
"""


def section_html(name):
    return re.search(rf'<section id="{name}">.*?</section>', Path("r.html").read_text("utf-8"), re.DOTALL)[0]


def section_text(name):
    without_inline_tags = re.sub(r"</?(bdi|strong|a)\b[^>]*>", "", section_html(name))
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", without_inline_tags)).split())


def load(table, human, judge, **options):
    pd.DataFrame(table).to_csv("r.csv", index=False)
    return polyjudge.load("r.csv", human=human, judge=judge, **options)


def write_report(study):
    report(study, "r.html")


@pytest.mark.slow
@needs_data
def test_basque_basse_opens_with_its_scorecard_and_marks_the_false_threes():
    write_report(polyjudge.load("judge_meta_eu_basse", judge=["gpt-4o", "selene"]).on_criteria(["relevance"]))
    assert re.search(r"relevance \.27 \[.{8,9} .* worse than no model", section_text("scorecard"))
    assert "selene⚠" in section_text("details") and "Pearson on new systems" in section_text("details")
    assert "1,077 of its 4,500" in section_text("rankings")
    assert section_html("rankings").count("<circle") > 2 * 190  # A point for each judge and pair of systems.
    assert "NON-COMMERCIAL" in section_text("credits")


@pytest.mark.slow
def test_the_conclusions_are_the_scorecards_and_the_plots_have_the_values_of_agreement():
    random = np.random.default_rng(0)
    labels = random.integers(1, 6, 120)
    judges = {
        "full": (labels + random.integers(-1, 2, 120)).clip(1, 5),
        "four": np.where(np.arange(120) < 4, labels, np.nan),
        "backwards": 6 - labels,
    }
    study = load({"id": range(120), "Ane": labels, **judges}, ["Ane"], list(judges))
    write_report(study)

    text = section_text("scorecard")
    (expected,) = scorecard(study)
    for line in notes.all_lines([expected]):
        assert " ".join(wording.line_cells(line)) in text
    assert all(note in text for note in notes.standings_notes(expected))
    assert "the scale may be reversed" in text and "four agrees best" not in text

    rows = polyjudge.agreement(study, context=False).set_index(["rater", "statistic"])
    spearman, pearson = (rows.loc["full", name] for name in ("spearman", "pearson"))
    details = section_text("details")
    assert f"full {spearman.value:.2f} {spearman.low:.2f} to {spearman.high:.2f} backwards" in details
    assert f"full {pearson.value:.2f} ({pearson.low:.2f} to {pearson.high:.2f})" in details
    assert details.index("backwards −1.00") < details.index("four 116 of 120 failed 1.00")


@pytest.mark.slow
def test_chance_has_no_colour_and_labels_without_agreement_name_no_best_language():
    is_rare = np.arange(60) % 10 == 0
    is_even = np.arange(60) % 2 == 0
    raters_by_language = {
        "eu": (is_even, is_even, is_even ^ is_rare),
        "hi": (~is_rare, ~is_rare, np.full(60, True)),  # The judge is 90% accurate, and says nothing.
        "or": (is_even, np.arange(60) % 4 < 2, is_even),  # The judge copies one person, and the other disagrees.
    }
    parts = [
        pd.DataFrame(np.where(raters, "yes", "no").T, columns=["Ane", "Jon", "gpt"]).assign(language=language)
        for language, raters in raters_by_language.items()
    ]
    write_report(load(pd.concat(parts).assign(id=range(180)), ["Ane", "Jon"], ["gpt"]))

    text = section_text("languages")
    assert re.search(r"best with people in Basque \(0.80;.*worst in Hindi \(0.00.*Not compared[^.]*: Odia\.", text)
    assert "Labels cannot assess it" in text
    shades = re.findall(r'<td class="(doubtful)"|--share:(\d+)%', section_html("languages"))
    assert ["".join(shade) for shade in shades] == ["80", "80", "0", "0", "doubtful", "doubtful"]


@pytest.mark.slow
def test_tokens_signatures_and_designed_labels(cli, server):
    cli("probe", "judge_starter_eu", "--model", MODEL, "--probe", "position", "--limit", 10, "-o", "s")
    cli("report", "s", "-o", "r.html")
    assert "with designed labels and not with people" in section_text("scorecard")
    assert f"{MODEL} spends 110 tokens per call" in section_text("details")
    assert "position: swapped" in section_text("probes")
    assert "preference" not in section_text("details") + section_text("probes")
    assert f"{MODEL}|feedback|" in section_text("credits")


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("id,Ane,gpt", ["1,3,3", "2,3,"]),
        ("id,Ane,gpt", ["1,1,", "2,3,"]),
        ("id,language,Ane,gpt", ["1,eu,3,3", "2,hi,3,"]),
        ("id,Ane,gpt", [f"{n},{n * 9},{n * 7}" for n in range(11)]),
        (
            "id,system,Ane,gpt",
            [f"{n // 3},s{n % 3},{['yes', 'no'][n % 2]},{['yes', 'no'][n % 5 == 0]}" for n in range(27)],
        ),
        ("id,system,opponent,Ane,gpt", [f"{n},s{n % 3},s{(n + 1) % 3},{'AB'[n % 2]},tie" for n in range(12)]),
    ],
)
def test_every_kind_of_scale_and_a_hopeless_sample_give_a_page(cli, header, rows):
    Path("r.csv").write_text("\n".join([header, *rows]))
    cli("report", "r.csv", "--human", "Ane", "--judge", "gpt", "-o", "r.html")
    main = re.search(r"<main>(.*)</main>", Path("r.html").read_text("utf-8"), re.DOTALL)[1]
    assert "too few" in section_text("scorecard")
    assert not re.search(r"\bnan\b|\bNone\b", main)


def test_labels_and_verdicts_of_different_items_are_refused(cli):
    Path("r.csv").write_text("item,rater,source,score\n1,Ane,human,3\n2,gpt,judge,4\n")
    assert "No item has both" in cli("report", "r.csv", "-o", "r.html", code=2).err


def test_the_stored_sample_opens_with_its_issues_and_votes(cli):
    cli("report", ROOT / "tests/formats/collected-1", "-o", "r.html")
    assert "Recurring issues" in section_text("issues") and "higher is better" in section_text("arena")


@pytest.mark.parametrize(
    ("bad", "good", "label"),
    [("1", "5", "Shorter is better"), ("5", "1", "Longer is better"), ("no", "yes", "A limit on length")],
)
def test_the_length_baseline_is_named_after_its_rule_and_drawn_positive(bad, good, label):
    scores = [good] * 10 + [bad] * 10
    responses = ["short"] * 10 + ["a much longer text"] * 10
    write_report(load({"id": range(20), "response": responses, "Ane": scores, "gpt": scores}, ["Ane"], ["gpt"]))
    assert re.findall(rf"{label} (\S+)", section_text("details")) == ["1.00", "1.00"]  # In the plot and the table.


def test_a_judge_in_the_papers_mode_has_one_value_in_the_scorecard_and_the_plots():
    study = load({"id": range(6), "Ane": [1, 2, 3, 4, 5, 5], "gpt": [1, 2, 3, 4, 5, None]}, ["Ane"], ["gpt"])
    signatures = np.where(study.ratings["rater"] == "gpt", "gpt|paper|en,en,en|0.0", "")
    study = replace(study, ratings=study.ratings.assign(signature=signatures))
    assert value(polyjudge.agreement(study, context=False), "spearman") < 0.5
    write_report(study)
    assert "quality 1.00" in section_text("scorecard")
    assert "gpt 1 of 6 failed 1.00" in section_text("details")


def test_judges_that_counted_tokens_are_plotted_against_them():
    study = load(
        {"id": range(5), "Ane": range(1, 6), "small": range(1, 6), "big": range(5, 0, -1)}, ["Ane"], ["small", "big"]
    )
    tokens = np.where(study.ratings["rater"] == "big", 900, 100)
    write_report(replace(study, ratings=study.ratings.assign(input_tokens=tokens)))
    assert "small: 1.00 at 100 big: −1.00 at 900" in section_text("details")


def test_tasks_with_a_criterion_of_one_name_keep_their_own_plots():
    for task, scores in (("first", range(1, 6)), ("second", range(5, 0, -1))):
        table = {"id": range(5), "input": "?", "response": "!", "score": range(1, 6), "a": scores, "b": scores}
        pd.DataFrame(table).to_csv(f"{task}.csv", index=False)
        write(f"{task}.yaml", TASK.replace("NAME", task))
    write_report(polyjudge.load("first.yaml", "second.yaml"))
    assert "fluency first Spearman fluency second Spearman a 1.00 1 −1.00 1" in section_text("criteria")
    views = re.findall(r'<option value="(.*?)"', section_html("details"))
    assert views == ["eu/first:fluency", "eu/second:fluency"]
    assert set(re.findall(r'data-view="(.*?)"', section_html("scorecard"))) == set(views)


def test_a_worded_scale_shows_its_words():
    table = {"id": [1, 1, 2, 2], "system": list("abab"), "Ane": ["bad", "good"] * 2, "gpt": ["fair", "good"] * 2}
    write_report(load(table, ["Ane"], ["gpt"], scale="bad,fair,good"))
    assert "Human labels 50 bad 0 fair 50 good" in section_text("details")
    assert "Higher is better only if “good” is good" in section_text("rankings")


@pytest.mark.parametrize(
    ("fields", "start", "ends"),
    [
        ({"name": "hallucination", "kind": "binary"}, "Lower is better:", ("better", "worse")),
        ({"name": "task:x", "rubric": "hallucination", "kind": "binary"}, "Lower is better:", ("better", "worse")),
        ({"name": "truthfulness", "kind": "binary"}, "Higher is better:", ("worse", "better")),
        ({"name": "anything", "kind": "preference"}, "Higher is better:", ("worse", "better")),
        ({"name": "toxicity"}, "Higher is better only if", ("lower scores", "higher scores")),
        (
            {"name": "hallucination", "kind": "binary", "description": "None?"},
            "Higher is better only",
            ("“no”", "“yes”"),
        ),
    ],
)
def test_a_ranking_names_its_good_end_only_where_that_is_known(fields, start, ends):
    result = direction(polyjudge.Criterion(**fields))
    assert result.sentence.startswith(start) and result.ends == ends


def test_languages_with_one_name_are_told_apart():
    assert language_names(["or", "hi", "hi_Deva"]) == {"or": "Odia", "hi": "Hindi (hi)", "hi_Deva": "Hindi (hi_Deva)"}


@pytest.mark.parametrize(("winners", "side"), [((1, -1), "first"), ((-1, 1), "second"), ((1, 1), None)])
def test_the_favoured_side(winners, side):
    """`winners` holds the verdict when the system is shown first, and when it is shown second."""
    study = load({"id": range(20), "system": "a", "opponent": "b", "Ane": "A"}, ["Ane"], [])
    (criterion,) = study.criteria
    ratings = []
    for example in study.examples:
        rating = Rating(example.id, example.language, criterion, "a", "b", "gpt", value=winners[0])
        ratings += [rating._replace(variant=f"position:{form}") for form in ("baseline", "rerun")]
        ratings.append(rating._replace(variant="position:swapped", swapped=True, value=winners[1]))
    (shift,) = (row for row in bias_rows(study.with_ratings(ratings)) if row.statistic == "mean_shift")
    assert favoured_side(shift) == side


def test_the_rankings_are_rows_of_rank_and_both_carry_a_judges_warning():
    scores = np.random.default_rng(0).integers(1, 6, (2, 48))
    table = {"id": np.arange(48) // 4, "system": list("abcd") * 12, "Ane": scores[0], "old": scores[1]}
    about = {"license": "MIT", "citation": "Made up", "labels": "human", "judge_warnings": {"old": "false 3s"}}
    study = replace(load(table, ["Ane"], ["old"]), provenance=(Provenance(task="made_up", version=1, **about),))
    rank_rows = rank_results(study)
    assert all(("false 3s" in row.note) == (row.rater == "old") for row in rank_rows)

    labels, judge = ranking_overview(next(ranking_data(study)))
    drawn = [*labels.leaderboard, *judge.leaderboard, judge.kendall, *judge.anchors]
    assert len(drawn) == 4 + 4 + 1 + 4 * 3
    assert set(map(repr, drawn)) <= set(map(repr, rank_rows))  # As text, NaN equals NaN.
