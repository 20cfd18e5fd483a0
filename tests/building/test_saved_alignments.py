"""The folders that `align` wrote keep working."""

import shutil

import pytest

import polyjudge
from labelled import judge_that
from polyjudge import Judge
from support import MODEL, ROOT

SAVED = ROOT / "tests/formats/aligned-1"


def test_a_saved_search_keeps_its_judge_and_its_replies(server, cli):
    server.reply = judge_that(lambda prompt, body: True)
    shutil.copytree(SAVED / "search", "search")
    cli("align", SAVED / "labels.csv", "--model", MODEL, "-o", "search")
    assert not server.requests
    study = polyjudge.rate(polyjudge.load(SAVED / "labels.csv"), Judge(preset=str(SAVED / "search/judge.yaml")))
    assert set(study.verdicts["signature"]) == {"openai-api/local/judge|feedback|en,en,en|ab3d9ffc.2bf16321"}
    assert study.verdicts["learned"].sum() == 90 and all("Count the mountains." in text for text in server.prompts)


def test_a_saved_map_gives_the_same_scores():
    study = polyjudge.rate(polyjudge.load(SAVED / "verdicts.csv"), Judge(preset=str(SAVED / "map/judge.yaml")))
    aligned = study.verdicts.query("rater == 'aligned'")
    assert aligned["value"].mean() == pytest.approx(2.3429993, abs=1e-6) and aligned["learned"].all()
