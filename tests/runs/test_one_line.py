"""`Judge.score`, sentences as criteria, instructions that follow the item, and the other short ways in."""

import asyncio
from pathlib import Path

import evaluate
import numpy as np
import pytest
from inspect_ai.model import get_model
from scipy.stats import pearsonr

import polyjudge
from polyjudge import Failure, Generation, Judge, PolyjudgeError, for_evaluate
from polyjudge._catalog.judges import built_in_criteria, packs, resolve_judge
from server import Raw
from support import KEY, MODEL


def test_score_gives_a_value_or_a_failure(server):
    server.reply = lambda prompt, body: "Rude. [RESULT] 2" if "Go away" in prompt else "Hm."
    judge = Judge(model=MODEL, temperature=0.5)
    verdict = judge.score(input="Hello", response="Go away", criterion="Is the answer polite?")
    assert (verdict.value, verdict.failure, verdict.feedback) == (2, None, "Rude. [RESULT] 2")
    assert "Rubric:\nIs the answer polite?\n" in server.prompts[0] and server.requests[0]["temperature"] == 0.5
    unread = judge.score(response="Hello")
    assert (unread.value, unread.failure) == (None, Failure.NO_VERDICT)
    server.reply = lambda prompt, body: Raw(401)
    with pytest.raises(PolyjudgeError, match="Check the key"):
        judge.score(response="Hello")


def test_a_model_object_serves_call_after_call_also_in_a_notebook(server, monkeypatch):
    server.reply = lambda prompt, body: "[RESULT] 4"
    monkeypatch.delenv("LOCAL_BASE_URL")
    monkeypatch.delenv("LOCAL_API_KEY")
    model = get_model(MODEL, base_url=server.url, api_key=KEY)
    judge = Judge(model=model)

    async def cell():
        return judge.score(response="a").value, (await model.generate("still open?")).completion

    assert judge.score(response="a").value == 4 and asyncio.run(cell()) == (4, "[RESULT] 4")
    polyjudge.rate(polyjudge.load("judge_starter_eu"), judge, limit=1, output="study")
    assert len(server.requests) == 4 and KEY not in Path("study/study.json").read_text() + repr(judge)


def test_generation_settings_may_stand_alone_and_are_documented():
    assert Judge(temperature=0.5, generation=Generation(seed=1)) == Judge(generation={"temperature": 0.5, "seed": 1})
    assert all(f"    {name}: " in Judge.__doc__ for name in (*Judge.model_fields, *Generation.model_fields))


def test_sentences_in_any_script_get_names_of_their_own():
    judge = resolve_judge(Judge())
    long = "Does the answer explain each of its steps to a "
    sentences = ["क्या उत्तर विनम्र है?", "回答有礼貌吗？", "Adeitsua da?", f"{long}child?", f"{long}judge?"]
    names = [criterion.name for criterion in judge.criteria(sentences)]
    assert names[:3] == ["क्या_उत्तर_विनम्र_है", "回答有礼貌吗", "adeitsua_da"] and names[3] != names[4]


def test_every_pack_has_every_phrase_and_criterion():
    for pack in packs().values():
        assert all(text for _, text in pack.phrases) and pack.criteria.keys() == built_in_criteria().keys()


def test_auto_gives_each_item_the_judge_of_its_language(server, caplog):
    server.reply = lambda prompt, body: "[RESULT] 4"
    pack_by_language = {"eu": "eu", "es-MX": "es", "sw": "en", "fi": "en"}
    rows = [{"id": 1, "language": code, "input": "q", "response": code} for code in pack_by_language]
    study = polyjudge.load(rows)
    jury = Judge(model=[MODEL, f"{MODEL}2"], instructions_language="auto")
    verdicts = polyjudge.rate(study, jury, criteria="fluency", output="study").verdicts
    assert "no language pack for Finnish (fi), Swahili (sw)." in caplog.text
    prompts = set(server.prompts)
    polyjudge.rate(study, jury, criteria="fluency", output="study")
    assert len(server.requests) == 8 and verdicts["rater"].nunique() == 3

    for language, pack in pack_by_language.items():
        judge = Judge(model=MODEL, instructions_language=pack)
        fixed = judge.score(input="q", response=language, criterion="fluency", language=language)
        assert server.prompts[-1] in prompts
        assert fixed.signature in set(verdicts.loc[verdicts["language"] == language, "signature"])


def test_report_takes_a_study_or_a_source():
    rows = [{"id": n, "response": "a", "ane": n % 5 + 1, "gpt": n % 4 + 1} for n in range(12)]
    page = polyjudge.report(polyjudge.load(rows, human="ane", judge="gpt"))
    assert page == Path("report.html") and "gpt" in page.read_text("utf-8")
    assert "judge_starter_eu" in polyjudge.report("judge_starter_eu", "starter.html").read_text("utf-8")


def test_the_evaluate_module_takes_words_and_several_raters():
    module = evaluate.load(for_evaluate.__file__)
    references = [["yes", "yes", "no"], ["no", None, "no"], ["no"], "yes", "yes"]
    figures = module.compute(predictions=["yes", "No", "yes", True, None], references=references)
    assert (figures["accuracy"], figures["n"], figures["n_failed"]) == (0.75, 4, 1)

    ratings = np.array([[1, 2], [2, 2], [4, 5], [5, 5], [3, 1]])
    module.add(prediction=np.float32(2), reference=ratings[0])
    module.add_batch(predictions=np.array([1, 4, 5, np.nan]), references=ratings[1:])
    assert module.compute()["pearson"] == pytest.approx(pearsonr([2, 1, 4, 5], ratings[:4].mean(1)).statistic)
