import asyncio
import json
import math
import shutil
import threading
import time
from itertools import pairwise
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

import polyjudge
from polyjudge import Judge, PolyjudgeError
from polyjudge._catalog.judges import resolve_judge
from polyjudge._data.model_folder import read_training_record
from polyjudge._data.studies.issues_file import read_analyses
from polyjudge._data.studies.votes import read_votes
from polyjudge._models.writer import read_saved_replies
from server import between, completion
from support import MODEL, ROOT, needs_data, value, write

JURY = [f"openai-api/local/{name}" for name in ("a", "b", "c")]


def answers(**columns):
    return polyjudge.load(
        pd.DataFrame({"item": ["1", "2"], "input": ["Q1", "Q2"], "response": ["one", "two"]} | columns)
    )


@pytest.mark.slow
def test_rate_then_agreement_and_a_finished_run_repeats_with_no_calls(server, cli):
    done = cli("rate", "judge_starter_es", "--model", MODEL, "-o", "study")
    assert "40 calls, 4,000 tokens in, 400 out" in done.err and "40/40" in done.err
    assert f"{MODEL}|feedback|en,en,en|" in done.out
    first = cli("agreement", "study", "--json").rows
    saved = Path("study/ratings.jsonl").read_bytes()
    cli("rate", "judge_starter_es", "--model", MODEL, "-o", "study")
    cli("rate", "study", "--model", MODEL, "-o", "study")
    assert len(server.requests) == 40
    assert Path("study/ratings.jsonl").read_bytes() == saved
    assert cli("agreement", "study", "--json").rows == first
    assert {row["statistic"]: row["n_failed"] for row in first if row["rater"] == MODEL}["pearson"] > 0


@pytest.mark.slow
def test_a_dry_run_shows_the_first_prompt_and_the_calls_left(server, cli):
    arguments = ("rate", "judge_starter_en", "--model", MODEL, "-o", "study", "--set", "repeats=2")
    shown = cli(*arguments, "--dry-run").out
    assert "80 calls" in shown and not server.requests and not Path("study").exists()
    cli(*arguments, "--limit", 5)
    assert "70 calls" in cli(*arguments, "--dry-run").out
    cli(*arguments, "--concurrency", 1)
    assert len(server.requests) == 80 and any(shown.startswith(prompt) for prompt in server.prompts)


def test_rate_works_inside_a_running_loop(server):
    async def notebook_cell():
        return polyjudge.rate(answers(), Judge(model=MODEL), criteria="fluency")

    assert len(asyncio.run(notebook_cell()).verdicts) == 2


@pytest.mark.slow
def test_a_changed_judge_gets_none_of_the_others_verdicts(server, cli):
    server.reply = lambda prompt, body: "[RESULT] 3"
    arguments = ("rate", "judge_starter_en", "-o", "study", "--limit", 3)
    for change in ([], ["-S", "temperature=0.5"], ["-S", "instructions_language=eu"], ["-S", "temperature=0.5"], []):
        cli(*arguments, "--model", MODEL, *change)
    cli(*arguments, "--model", JURY[0])
    assert len(server.requests) == 12
    raters = set(polyjudge.load("study").verdicts["rater"])
    assert raters == {MODEL, f"{MODEL} #2", f"{MODEL} (instructions_language=eu)", JURY[0]}


def test_changed_texts_never_get_the_old_verdicts(server):
    polyjudge.rate(answers(), Judge(model=MODEL), output="study")
    with pytest.raises(PolyjudgeError, match="new folder if the data has changed"):
        polyjudge.rate(answers(response=["one", "changed"]), Judge(model=MODEL), output="study")
    assert polyjudge.load("study").examples[1].responses == {"": "two"}


def test_one_rater_cannot_mix_two_signatures(server):
    studies = [polyjudge.rate(answers(), Judge(model=MODEL, generation={"max_tokens": n})) for n in (50, 60)]
    with pytest.raises(PolyjudgeError, match="different settings"):
        polyjudge.load(*studies)


def test_a_sheet_with_human_scores_is_judged_on_their_scale(server, cli):
    write("sheet.csv", "id,response,Ane\n" + "".join(f"{n},text {n},{n}\n" for n in range(1, 11)))
    server.reply = lambda prompt, body: f"[RESULT] {between(prompt, 'response').split()[1]}"
    cli(
        "rate", "sheet.csv", "--human", "Ane", "--criterion", "fluency", "--language", "gl", "--model", MODEL, "-o", "s"
    )
    assert all(part in server.prompts[0] for part in ("from 1 to 10", "10: No mistakes.", "Galician"))
    assert value(polyjudge.agreement(polyjudge.load("s")), "mse") == 0


def test_a_judge_on_its_own_scale_is_mapped_onto_the_labels(server):
    server.reply = lambda prompt, body: "[RESULT] 75"
    judge = Judge(model=MODEL, scale={"kind": "interval", "low": 0, "high": 100})
    assert set(polyjudge.rate(polyjudge.load("judge_starter_en"), judge, limit=2).verdicts["value"]) == {4}


def test_own_rubrics_from_a_file_and_per_item(server):
    polyjudge.rate(answers(), Judge(model=MODEL, preset=str(ROOT / "examples/my_judge.yaml")))
    assert all("3: Warm and respectful." in prompt and "language: Basque" in prompt for prompt in server.prompts)
    polyjudge.rate(answers(rubric=["Is it short?", "Is it kind?"]), Judge(model=MODEL), concurrency=1)
    assert ["Is it short?" in prompt for prompt in server.prompts[2:]] == [True, False]


def test_a_conversation_is_shown_turn_by_turn(server):
    turns = [
        {"role": "user", "content": "Kaixo"},
        {"role": "assistant", "content": "Epa"},
        {"role": "user", "content": "Zer?"},
    ]
    write("chat.jsonl", json.dumps({"id": 1, "input": turns, "response": "Ondo"}))
    polyjudge.rate(polyjudge.load("chat.jsonl"), Judge(model=MODEL))
    assert [between(server.prompts[0], tag) for tag in ("user", "assistant", "input")] == ["Kaixo", "Epa", "Zer?"]


def test_pairs_in_both_orders_with_ties_and_position_consistency(server, cli):
    write("pairs.csv", "id,response,response_b\n1,good,bad\n2,same,same\n3,first,second\n")
    verdicts = {"good": "A", "bad": "B", "same": "tie", "first": "A", "second": "A"}
    server.reply = lambda prompt, body: f"[RESULT] {verdicts[between(prompt, 'response_a')]}"
    rows = pd.DataFrame(
        cli("rate", "pairs.csv", "--criterion", "preference", "--model", MODEL, "-o", "s", "--json").rows
    )
    assert value(rows, "position_consistency") == pytest.approx(2 / 3)
    assert polyjudge.load("s").verdicts.sort_values(["example", "swapped"])["value"].tolist() == [1, 1, 0, 0, 1, -1]


@pytest.mark.parametrize(("pool", "expected"), [(None, [3, 2]), ("median", [2, 2]), ("majority", [2, 2])])
def test_a_jury_is_one_more_rater_and_a_member_without_a_verdict_abstains(server, pool, expected):
    scores = {"one": {"a": 2, "b": 2, "c": 5}, "two": {"a": 1, "b": 3, "c": "none"}}
    server.reply = lambda prompt, body: f"[RESULT] {scores[between(prompt, 'response')][body['model']]}"
    judge = Judge(model=JURY, pool=pool, name="jury")
    for _ in range(2):
        polyjudge.rate(answers(), judge, output="study")
    verdicts = polyjudge.load("study").verdicts
    assert len(server.requests) == 6 and set(verdicts["rater"]) == {*JURY, "jury"}
    assert verdicts.query("rater == 'jury'")[["value", "spread"]].T.values.tolist() == [expected, [3, 2]]


def test_structured_verdicts_send_a_schema(server):
    server.reply = lambda prompt, body: '{"feedback": "It says [RESULT] 5.", "verdict": 2}'
    assert set(polyjudge.rate(answers(), Judge(model=MODEL, mode="json")).verdicts["value"]) == {2}
    schema = server.requests[0]["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["verdict"]["enum"] == [1, 2, 3, 4, 5]


def test_probability_weighted_scores_and_their_mass(server):
    def token(text, **others):
        top = [{"token": name, "logprob": math.log(p), "bytes": None} for name, p in others.items()]
        return {"token": text, "logprob": 0, "bytes": None, "top_logprobs": top}

    server.reply = lambda prompt, body: completion(
        "Score: 4", logprobs=[token("Score:"), token(" 4", **{" 4": 0.6, " 5": 0.2})]
    )
    verdicts = polyjudge.rate(answers(), Judge(model=MODEL, mode="probability")).verdicts
    assert verdicts[["value", "mass"]].iloc[0].tolist() == pytest.approx([4.25, 0.8])
    assert server.requests[0]["logprobs"] is True


def test_a_server_without_log_probabilities_is_named_and_nothing_stands_in(server, cli):
    server.reply = lambda prompt, body: "Score: 4"
    failed = cli("rate", "judge_starter_en", "--model", MODEL, "-o", "s", "-S", "mode=probability", code=2)
    assert "sent no log-probabilities" in failed.err
    assert polyjudge.load("s").verdicts.empty


def test_images_are_sent_and_kept_with_the_study(server):
    Path("in").mkdir()
    Image.new("RGB", (8, 8), "red").save("in/año, &.png")
    write("in/sheet.csv", 'id,response,image\n1,A red square.,"año, &.png"\n')
    for _ in range(2):
        polyjudge.rate(polyjudge.load("in/sheet.csv"), Judge(model=MODEL), criteria="image_description", output="s")
    shutil.rmtree("in")
    polyjudge.rate(polyjudge.load(Path("s").rename("moved")), Judge(model=JURY[0]))
    first, second = (body["messages"][0]["content"][0]["image_url"]["url"] for body in server.requests)
    assert first == second and first.startswith("data:image/png;base64,")


def test_only_image_files_are_ever_sent():
    write(".env", "KEY=secret")
    write("sheet.csv", "id,response,image\n1,x,.env\n")
    with pytest.raises(PolyjudgeError, match="row 2.*not an image file"):
        polyjudge.load("sheet.csv")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--model", "gpt-4o"], "<api_name>/<model_name>"),
        ([], "no model"),
        (["--model", MODEL, "--criterion", "fluent"], "Did you mean 'fluency'"),
        (["--model", MODEL, "--language", "eu"], "state their languages"),
        (["--model", MODEL, "--concurrency", "0"], "at least 1"),
        (["--model", MODEL, "-S", "pool=mean"], "applies to a jury"),
        (["--model", MODEL, "--model", MODEL], "one model twice"),
        (["--model", MODEL, "--preset", "prometeus"], "Did you mean 'prometheus'"),
    ],
)
def test_bad_arguments(server, cli, arguments, message):
    assert message in cli("rate", "judge_starter_en", "-o", "s", *arguments, code=2).err
    assert not server.requests


@pytest.mark.slow
@needs_data
def test_each_task_of_a_set_is_judged_on_its_own_criteria_with_shared_text_together(server, cli):
    assert "5,899 calls" in cli("rate", "judge_meta_eu", "--dry-run").out
    polyjudge.rate(polyjudge.load("judge_meta_es_basse"), Judge(model=MODEL), limit=60, concurrency=1)
    articles = [between(prompt, "input") for prompt in server.prompts]
    assert sum(a != b for a, b in pairwise(articles)) == len(set(articles)) - 1


def test_the_sample_of_each_stored_format_opens_whole():
    study = polyjudge.load(ROOT / "tests/formats/study-1")
    assert (len(study.examples), len(study.labels), len(study.verdicts)) == (6, 6, 6)
    for log in ("inspect-1.json", "samples-1.jsonl"):
        assert polyjudge.load(ROOT / "tests/formats" / log).verdicts["value"].count() == 2
    assert len(polyjudge.load(ROOT / "tests/formats/task-1.yaml").labels) == 3
    folder = ROOT / "tests/formats/collected-1"
    assert len(polyjudge.load(folder / "eu_fluency.yaml").labels) == len(read_votes(folder)) == 2
    assert [item.issues for item in read_analyses(folder)[0].items] == [(0,), ()]
    assert len(read_saved_replies(folder / "replies.jsonl")) == 1
    assert read_training_record(ROOT / "tests/formats/tuned-1").ids == {"eu": ("1", "2")}
    (fit,) = resolve_judge(Judge(calibration=str(ROOT / "tests/formats/calibration-1.json"))).calibration.fits
    assert (fit.intercept, fit.terms[0].weight) == (-1, 1.25)


def test_the_concurrency_holds_for_a_whole_jury(server):
    in_flight, most, lock = [], [], threading.Lock()

    def reply(prompt, body):
        with lock:
            in_flight.append(prompt)
            most.append(len(in_flight))
        time.sleep(0.02)
        with lock:
            in_flight.pop()
        return "[RESULT] 3"

    server.reply = reply
    polyjudge.rate(polyjudge.load("judge_starter_en"), Judge(model=JURY), limit=6, concurrency=2)
    assert len(most) == 6 * len(JURY) and max(most) <= 2
