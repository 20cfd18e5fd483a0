"""Selene's and Qwen's published BASSE scores hold 3s that they never gave: the warnings, and the scores read again."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import polyjudge
from polyjudge._catalog.tasks import task_sets, tasks
from support import MODEL, needs_data, run_inspect, write

pytestmark = [needs_data, pytest.mark.slow]

TASK = "judge_meta_eu_basse"
REREAD_TASK = "judge_meta_eu_basse_reread"
QWEN = "Qwen2.5-7B-Instruct"
KEY = ["rater", "criterion", "example", "system"]
CRITERIA = ["coherence", "consistency", "fluency", "relevance", "5w1h"]


@pytest.fixture(scope="module")
def published():
    return polyjudge.load(TASK)


@pytest.fixture(scope="module")
def reread():
    return polyjudge.load(REREAD_TASK)


@pytest.fixture(scope="module")
def both(published, reread):
    """Each recorded verdict as it was read again, with the column `published` beside it."""
    verdicts = reread.verdicts.assign(rater=reread.verdicts["rater"].str.removesuffix("-reread"))
    scores = published.verdicts.set_index(KEY)["value"].rename("published")
    return verdicts.join(scores, on=KEY)


def first_articles(study, count):
    examples = study.examples[:count]
    ratings = study.ratings[study.ratings["example"].isin([example.id for example in examples])]
    return replace(study, examples=examples, ratings=ratings)


def test_only_the_judges_differ_and_they_have_other_names(published, reread):
    assert reread.examples == published.examples
    assert reread.labels.equals(published.labels)
    assert set(reread.verdicts["rater"]) == {f"{name}-reread" for name in published.verdicts["rater"]}
    assert reread.judge_warnings == {}
    assert REREAD_TASK not in {name for members in task_sets().values() for name in members}


def test_the_warnings_give_the_counts_of_false_threes(published, both):
    threes = both[(both["published"] == 3) & (both["value"] != 3)]
    counts = threes.groupby("rater")["value"].agg(["size", "count"])  # all, and those with another score
    assert counts.T.to_dict("list") == {QWEN: [1659, 1622], "selene": [1077, 9]}
    warnings = published.judge_warnings
    assert {name: text.split()[0] for name, text in warnings.items()} == {QWEN: "1,622", "selene": "1,077"}
    assert all(REREAD_TASK in text and "; " not in text for text in warnings.values())
    recorded = [spec.task for spec in tasks().values() if spec.recorded and spec.recorded.loader == "basse_judges"]
    assert recorded == [TASK], "another task with these verdicts needs the warnings too"


def test_a_reply_without_a_readable_score_is_a_failure(both):
    assert both.groupby(["rater", "failure"]).size().to_dict() == {
        (QWEN, "ambiguous"): 9,
        (QWEN, "no_verdict"): 33,
        ("gpt-4o-mini", "missing"): 1,
        ("selene", "ambiguous"): 7,
        ("selene", "no_verdict"): 1072,
    }
    assert (both["value"].isna() == both["failure"].notna()).all()


def test_a_reply_with_one_plain_mark_has_that_score(both):
    marks = both["reply"].map(lambda reply: set(re.findall(r"(?:\[RESULT\] |\[)([1-5])(?![\d./])", reply)))
    plain = both[(marks.map(len) == 1) & (both["rater"] == QWEN) & both["value"].notna()]
    assert len(plain) > 4000
    assert plain["value"].tolist() == [int(mark) for (mark,) in marks[plain.index]]


def test_the_parser_finds_the_published_score_in_every_reply_of_the_other_four_judges(both):
    others = both[~both["rater"].isin([QWEN, "selene"])].dropna(subset="published")
    assert len(others) == 4 * 4500 - 1
    assert [polyjudge.read_score(reply).value for reply in others["reply"]] == others["published"].tolist()
    assert others["value"].equals(others["published"])


@pytest.mark.parametrize(
    ("judge", "by_item", "by_system"),
    [
        ("selene", [0.050, 0.109, 0.101, -0.067, 0.359], [0.190, 0.284, 0.294, -0.147, 0.872]),
        (QWEN, [0.107, 0.029, 0.080, -0.153, 0.202], [0.192, 0.217, 0.173, -0.423, 0.790]),
    ],
)
def test_the_documented_correlations(reread, both, judge, by_item, by_system):
    """If a better parser moves these, raise the version of the task, and correct docs/tasks.md."""
    labels = reread.labels.groupby(KEY[1:])["value"].mean().rename("label")
    paired = both[both["rater"] == judge].join(labels, on=KEY[1:]).dropna(subset="value")
    for criterion, *expected in zip(CRITERIA, by_item, by_system, strict=True):
        items = paired[paired["criterion"] == criterion]
        systems = items.groupby("system")[["value", "label"]].mean().round(10)
        actual = [table["value"].corr(table["label"], method="spearman") for table in (items, systems)]
        assert actual == pytest.approx(expected, abs=5.01e-4), criterion


def test_a_saved_copy_of_the_reread_scores_opens_unchanged(server, reread):
    study = first_articles(reread, 1)
    polyjudge.rate(study, polyjudge.Judge(model=MODEL), output="saved", limit=1)
    saved = polyjudge.load("saved", judge="selene-reread").verdicts
    assert (
        saved["failure"].dropna().tolist()
        == study.verdicts.query("rater == 'selene-reread'")["failure"].dropna().tolist()
    )
    assert "no_verdict" in set(saved["failure"])


def test_a_study_saved_before_the_warnings_shows_them_and_resumes_with_no_call(server, published):
    study = first_articles(published, 1)
    polyjudge.rate(study, polyjudge.Judge(model=MODEL), output="saved", limit=1)
    header = json.loads(Path("saved/study.json").read_text("utf-8"))
    del header["provenance"][0]["judge_warnings"]
    write("saved/study.json", json.dumps(header))
    assert polyjudge.load("saved").judge_warnings == published.judge_warnings

    calls = len(server.requests)
    polyjudge.rate(study, polyjudge.Judge(model=MODEL), output="saved", limit=1)
    assert len(server.requests) == calls > 0

    header["provenance"][0]["version"] = 0
    write("saved/study.json", json.dumps(header))
    assert polyjudge.load("saved").judge_warnings == {}


def test_a_log_from_before_the_warnings_does_not_remove_them_from_its_task(server, published):
    log = run_inspect(f"polyjudge/{TASK}", limit=1, log_format="json")
    text, count = re.subn(r',\s*"judge_warnings": \{[^}]*\}', "", Path(log.location).read_text("utf-8"))
    assert count
    assert polyjudge.load(published, write("old.json", text)).judge_warnings == published.judge_warnings


def test_a_calibrations_weights_carry_the_warning(published):
    study = first_articles(published, 12).on_criteria(["fluency"])
    weights = polyjudge.calibrate(study).query("statistic == 'weight' and note != ''")
    assert dict(zip(weights["versus"], weights["note"], strict=True)) == {
        f"{name}: fluency": f"the fit uses {name}: {text}" for name, text in published.judge_warnings.items()
    }


def test_explain_warns_of_the_judge_whose_scores_choose_the_items(cli, server, published):
    polyjudge.rate(first_articles(published, 1), polyjudge.Judge(model=MODEL), output="saved", limit=1)
    server.reply = lambda prompt, body: "[1]"
    options = ["--model", MODEL, "--issues", write("issues.txt", "too wordy"), "--limit", 2]
    assert "1,077 of" in cli("explain", "saved", "--judge", "selene", "-o", "selene", *options).err
    assert "published" not in cli("explain", "saved", "--judge", "gpt-4o", "-o", "gpt", *options).err
