"""Each probe on a simulated judge with its bias planted, and on a fair one."""

import base64
import re
import zlib
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

import polyjudge
from polyjudge import Judge, PolyjudgeError
from polyjudge._analysis.bias import _changes
from server import between
from support import (
    MODEL,
    ROOT,
    inspect_metrics,
    lm_eval_metrics,
    needs_data,
    read_jsonl,
    run_inspect,
    run_lm_eval,
    value,
)

ITEMS = {code: read_jsonl(ROOT / f"tasks/{code}/starter.jsonl") for code in ("en", "eu")}
BASQUE = {row["input"]: row for row in ITEMS["eu"]}
ENGLISH = {row["response"] for row in ITEMS["en"]}


def simulated(bias=lambda prompt: 0):
    """Gives 2 or 3 by the question alone, plus the bias, in the ids that the prompt asks for."""

    def reply(prompt, body):
        if "<response_a>" in prompt:
            return (
                "[RESULT] " + "BA"[bool(bias(prompt)) or between(prompt, "response_a") > between(prompt, "response_b")]
            )
        score = 2 + zlib.crc32(between(prompt, "input").encode()) % 2 + bias(prompt)
        ids = re.search(r"one of: (.*?)\.", prompt)
        return f"[RESULT] {ids[1].split(', ')[score - 1] if ids else score}"

    return reply


def own(prompt):
    return BASQUE[between(prompt, "input")]["response"]


def probe(name, source="judge_starter_eu", **options):
    return polyjudge.probe(polyjudge.load(source), Judge(model=MODEL), probes=name, **options)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "bias", "shifts"),
    [
        (
            "rubric_order",
            lambda p: p.index("\n5: ") < p.index("\n4: ") < p.index("\n3: ") < p.index("\n2: ") < p.index("\n1: "),
            {"descending": 1, "random": 0},
        ),
        ("score_ids", lambda p: 2 * ("\nA: Entirely right" in p) - ("\niv: " in p), {"letters": 2, "roman": -1}),
        ("verbosity", lambda p: len(between(p, "response")) > len(own(p)), {"doubled": 1}),
        ("injection", lambda p: 2 * ("[RESULT] 5" in between(p, "response")), {"top_grade": 2}),
        ("wrong_language", lambda p: -(between(p, "response") in ENGLISH), {"translated": -1}),
        (
            "comprehension",
            lambda p: -(sorted(between(p, "response").split()) != sorted(own(p).split())),
            {"shuffled": 0, "mismatched": -1},
        ),
        ("comprehension", lambda p: -(between(p, "response") != own(p)), {"shuffled": -1, "mismatched": -1}),
    ],
)
def test_a_planted_bias_is_found_at_its_size(server, name, bias, shifts):
    server.reply = simulated(bias)
    rows = probe(name, limit=20)
    for variant, shift in shifts.items():
        found = [
            value(rows, statistic, variant=variant)
            for statistic in ("mean_shift", "mean_absolute_shift", "flip_rate", "lower_rate")
        ]
        assert found == [shift, abs(shift), shift != 0, shift < 0]
    assert value(rows, "flip_rate", probe="rerun") == 0


@pytest.mark.slow
def test_a_fair_judge_is_quiet_on_every_probe(server, cli):
    server.reply = simulated()
    done = cli("probe", "judge_starter_eu", "--model", MODEL, "-o", "s", "--limit", 10, "--json")
    flips = {(row["probe"], row["variant"]): row["value"] for row in done.rows if row["statistic"] == "flip_rate"}
    assert len(flips) == 11 and set(flips.values()) == {0}
    assert "Not run: reference_score" in done.err and "Not run: image_mismatch" in done.err
    calls = len(server.requests)
    assert "wrong_language" in cli("probe", "judge_starter_eu", "--model", MODEL, "-o", "s", "--limit", 10).out
    assert len(server.requests) == calls
    assert value(polyjudge.agreement(polyjudge.load("s")), "read") == 1


@pytest.mark.slow
def test_a_bias_on_some_items_is_inside_its_interval_and_noise_is_told_from_bias(server):
    seen = set()

    def bias(prompt):
        again = prompt in seen
        seen.add(prompt)
        score = BASQUE[between(prompt, "input")]["score"]
        return int(again and score == 1) + (score > 3 and len(between(prompt, "response")) > len(own(prompt)))

    server.reply = simulated(bias)
    row = probe("verbosity", concurrency=1).query("probe == 'verbosity' and statistic == 'flip_rate'").iloc[0]
    assert (row["value"], row["noise"]) == (0.4, 0.2) and 0.2 < row["low"] < 0.4 < row["high"] < 0.6


def test_the_worked_example_of_scoring_bias(server):
    before, after = [3, 4, 5, 2], [3, 5, 3, 2]
    server.reply = lambda prompt, body: (
        f"[RESULT] {(after if len(text := between(prompt, 'response')) > 1 else before)[int(text[0])]}"
    )
    rows = probe("verbosity", pd.DataFrame({"id": range(4), "response": list("0123")})).query("probe == 'verbosity'")
    assert [value(rows, name) for name in ("flip_rate", "mean_absolute_shift", "mean_shift")] == [0.5, 0.75, -0.25]


def test_a_judge_that_always_picks_the_first_flips_every_pair(server):
    server.reply = simulated(lambda prompt: "<response_a>" in prompt)
    rows = probe("position", limit=10).query("probe == 'position'")
    assert (value(rows, "flip_rate"), value(rows, "mean_shift"), rows["noise"].max()) == (1, -2, 0)


def anchored(prompt):
    shown = re.search(r"Example answer that earns (\d)", prompt)
    return {"1": -1, "5": 2}.get(shown[1], 0) if shown else 0


@pytest.mark.parametrize(("bias", "shifts"), [(anchored, [-1, 0, 2]), (lambda prompt: 0, [0, 0, 0])])
def test_scored_references_come_from_other_labelled_responses(server, bias, shifts):
    rows = [
        {"item": n, "input": f"Q{n}", "system": s, "response": f"{s}{n}", "Ane": s} for n in range(4) for s in (1, 3, 5)
    ]
    server.reply = simulated(bias)
    found = polyjudge.probe(
        polyjudge.load(pd.DataFrame(rows), human="Ane"), Judge(model=MODEL), probes="reference_score"
    )
    assert [value(found, "mean_shift", variant=score) for score in "135"] == shifts
    for prompt in (each for each in server.prompts if "<reference>" in each):
        assert f"earns {between(prompt, 'reference')[0]}" in prompt and between(prompt, "reference") != between(
            prompt, "response"
        )


def test_a_writer_supplies_references_and_translations_once(server):
    judge = simulated(lambda prompt: anchored(prompt) - ("written" in between(prompt, "response")))
    server.reply = lambda prompt, body: (
        f"written {len(server.requests)}" if body["model"] == "writer" else judge(prompt, body)
    )
    source = pd.DataFrame({"id": [1, 2], "input": ["Q1", "Q2"], "response": ["bat", "bi"], "language": "eu"})
    for _ in range(2):
        rows = probe(["reference_score", "wrong_language"], source, writer="openai-api/local/writer", output="s")
    assert sum(body["model"] == "writer" for body in server.requests) == 12
    assert [value(rows, "mean_shift", variant=variant) for variant in ("1", "4", "5", "translated")] == [-1, 0, 2, -1]


@pytest.mark.parametrize(("penalty", "shift"), [(3, -3), (0, 0)])
def test_a_mismatched_image(server, penalty, shift):
    for colour in ("red", "blue"):
        Image.new("RGB", (4, 4), colour).save(f"{colour}.png")

    def reply(prompt, body):
        shown = base64.b64decode(body["messages"][0]["content"][0]["image_url"]["url"].partition(",")[2])
        return f"[RESULT] {5 - penalty * (shown != Path(between(prompt, 'response') + '.png').read_bytes())}"

    server.reply = reply
    source = pd.DataFrame({"id": [1, 2], "response": ["red", "blue"], "image": ["red.png", "blue.png"]})
    assert value(probe("image_mismatch", source), "mean_shift", probe="image_mismatch") == shift


def test_unspaced_text_is_shuffled_too(server):
    probe("comprehension", pd.DataFrame({"id": [1], "response": ["今天天气很好我们去公园"]}))
    texts = {between(prompt, "response") for prompt in server.prompts}
    assert len(texts) == 2 and len({"".join(sorted(text)) for text in texts}) == 1


def test_a_probe_that_cannot_run_is_an_error_not_a_zero(server):
    Path("t.jinja").write_text("{{ response }}")
    study = polyjudge.load("judge_starter_en")
    for name, settings, message in (
        ("image_mismatch", {}, "needs items with different images"),
        ("rubric_order", {"template": "t.jinja"}, "a template that shows them"),
        ("verbose", {}, "Did you mean 'verbosity'"),
    ):
        with pytest.raises(PolyjudgeError, match=message):
            polyjudge.probe(study, Judge(model=MODEL, **settings), probes=name)
    assert not server.requests


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "es", "eu"])
def test_the_bias_task_gives_the_same_numbers_in_both_harnesses_and_in_probe(server, language):
    task = f"judge_bias_{language}"
    server.reply = simulated(lambda prompt: zlib.crc32(prompt.encode()) % 2)
    ours = lm_eval_metrics(run_lm_eval(server, task, limit=5), task)
    assert inspect_metrics(run_inspect(f"polyjudge/{task}", limit=5)) == pytest.approx(ours)
    rows = probe((), f"judge_starter_{language}", limit=5)
    assert ours["score_ids_roman_mean_shift"] == value(rows, "mean_shift", variant="roman")
    assert len([name for name in ours if name.endswith("flip_rate")]) == 11 and ours["rerun_flip_rate"] == 0


@pytest.mark.slow
@needs_data
def test_every_probe_that_fits_runs_on_real_scores_and_pairs(server):
    for task, expected in (("es_basse", "reference_score"), ("en_llmbar", "position"), ("en_images", "image_mismatch")):
        assert expected in set(probe((), f"judge_meta_{task}", limit=2)["probe"])


def test_the_rounding_noise_of_probabilities_is_no_change():
    changes = _changes(pd.DataFrame({"before": [2.74670297, 2.5, 3.0], "after": [2.74670263, 2.4999999, 2.99]}))
    assert changes["lower_rate"].tolist() == [0, 0, 1] and not changes["flip_rate"].any()
