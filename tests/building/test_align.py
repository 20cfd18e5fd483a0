"""`align` with a judge that can be asked."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml
from inspect_ai import Task
from inspect_ai.dataset import Sample

import polyjudge
from labelled import TASK, judge_that, lot, rows, say, sheet, truth
from polyjudge import Judge
from polyjudge._building.aligning.rubric import rubric_text, with_rubric_text
from polyjudge.for_inspect import judge
from server import Raw, between, completion
from support import KEY, MODEL, inspect_metrics, lm_eval_metrics, run_inspect, run_lm_eval, value, write

PRESET = "aligned/judge.yaml"
RULE = "Count the mountains."


def align(cli, *options, source="ratings.csv", code=0):
    done = cli("align", source, "--model", MODEL, "-o", "aligned", "--json", *options, code=code)
    done.text = " ".join(done.err.split())
    if not code:
        done.rows = pd.DataFrame(done.rows)
    return done


def preset():
    settings = yaml.safe_load(Path(PRESET).read_text(encoding="utf-8"))
    return {key: setting for key, setting in settings.items() if key not in ("model", "name", "learned_from")}


def by_length(response):
    return min(5, max(1, round(len(response) / 14)))


PLAIN = {"criteria": {"fluency": {}}}
FIXED = {"source": "examples", "count": 4, "choose": "fixed"}


@pytest.mark.parametrize(
    ("knows", "kept"),
    [
        (lambda prompt, body: "logprobs" in body, {"mode": "probability"}),
        (lambda prompt, body: "<reference>" not in prompt, {"reference": False}),
        (lambda prompt, body: "Errubrika" in prompt, {"instructions_language": "eu", "rubric_language": "eu"}),
        (lambda prompt, body: "<example_response>" in prompt, {"examples": FIXED}),
        (lambda prompt, body: RULE in prompt, {"criteria": {"fluency": {"description": RULE, "levels": {5: "Many."}}}}),
    ],
    ids=["mode", "reference", "language", "examples", "rubric"],
)
def test_the_one_step_that_helps_is_kept_and_the_others_are_dropped(server, cli, knows, kept):
    server.reply = judge_that(knows, probabilities=True, rubric=f"{RULE}\n5: Many.")
    sheet(rows(reference="Erantzuna."))
    done = align(cli)
    found = preset()
    found["criteria"]["fluency"].pop("language", None)
    assert found == PLAIN | kept
    assert value(done.rows, "pearson", rater="aligned") == 1 and abs(value(done.rows, "pearson", rater=MODEL)) < 0.35
    assert done.rows.query("statistic == 'gain'")["low"].item() > 0.5 and "The aligned judge is better" in done.text
    card = Path("aligned/card.md").read_text(encoding="utf-8")
    assert "Scorecard before" in card and "Scorecard after" in card and "dropped" in card
    assert (RULE in card and "fluency, before:" in card) == ("criteria" in kept)
    assert Judge(preset=PRESET).score(response="hiri bide", language="eu").value == truth("hiri bide")


def test_retrieved_examples_are_found_where_a_fixed_set_does_not_help(server, cli):
    made = rows(60)
    topics = ["mendiak", "sukaldaritza", "futbola", "zientzia", "opera"]
    for row in made:
        row["input"] += f" Gaia: {topics[lot(row['item']) - 1] * 3}"

    def knows(prompt, body):
        last = prompt.rpartition("<example_input>")[2].partition("</example_input>")[0]
        return "<example_input>" in prompt and between(prompt, "input").partition("Gaia")[2] in last

    server.reply = judge_that(knows)
    sheet(made)
    align(cli)
    assert preset()["examples"]["choose"] == "nearest"


def test_the_test_part_is_judged_last_and_once_and_never_reaches_the_writer_or_an_example(server, cli):
    server.reply = judge_that(lambda prompt, body: RULE in prompt and "<example_" in prompt, rubric=RULE)
    sheet(rows())
    write("start.yaml", "examples: 2")
    align(cli, "--preset", "start.yaml")
    tested = {example.input for example in polyjudge.load("aligned/tested").examples}
    uses = [[prompt.count(f"\n{text}\n") for text in tested] for prompt in server.prompts]
    count = 2 * 3 * len(tested)
    assert len(tested) == 20 and not any(map(any, uses[:-count])) and all(sum(use) == 1 for use in uses[-count:])
    assert any("<rubric>" in prompt for prompt in server.prompts)


def test_a_judge_that_nothing_helps_stays_as_it_was(server, cli):
    server.reply = judge_that(lambda prompt, body: False)
    sheet(rows())
    done = align(cli)
    assert preset() == PLAIN and "No gain is shown" in done.text and "labelled items" in done.text
    assert "adds nothing to the text alone" in done.text and "the server gives no probabilities" in done.text
    scores = [
        Judge(**settings).score(response="a", criterion="fluency")
        for settings in ({"preset": PRESET}, {"model": MODEL})
    ]
    assert scores[0].signature == scores[1].signature


def test_a_change_that_wins_the_choice_and_fails_the_test_is_not_kept(server, cli):
    sheet(rows())
    server.reply = judge_that(lambda prompt, body: False)
    align(cli)
    tested = {example.input for example in polyjudge.load("aligned/tested").examples}
    shutil.rmtree("aligned")
    server.reply = judge_that(lambda prompt, body: "<example_" in prompt and between(prompt, "input") not in tested)
    done = align(cli)
    assert preset() == PLAIN and "not confirmed" in done.text and not Path("aligned/examples").exists()
    assert done.rows.query("rater == 'aligned'")["note"].str.contains("not kept").all()


@pytest.mark.parametrize("budget", [90, 200, 450, 3000])
def test_the_budget_and_the_dry_run_bound_the_calls_and_a_rerun_makes_none(server, cli, budget):
    server.reply = judge_that(lambda prompt, body: RULE in prompt, rubric=RULE)
    sheet(rows())
    planned = align(cli, "--budget", budget, "--dry-run").rows["calls"].item()
    assert not server.requests and not Path("aligned").exists()
    first = align(cli, "--budget", budget).rows
    calls = len(server.requests)
    assert planned / 3 < calls <= planned <= budget and len(set(map(str, server.requests))) == calls
    assert align(cli, "--budget", budget).rows.equals(first) and len(server.requests) == calls
    assert align(cli, "--budget", budget, "--dry-run").rows["calls"].item() == 0
    assert align(cli, "--budget", budget + 1, "--dry-run").rows["calls"].item() > 0
    assert not any(KEY in path.read_text(encoding="utf-8") for path in Path("aligned").rglob("*.*"))


def test_the_dry_run_prices_the_judge_and_the_writer(cli):
    options = ("align", sheet(rows()), "--model", "openai/gpt-4o-mini", "--dry-run", "--json")
    (cheap,), (dear,) = cli(*options).rows, cli(*options, "--writer", "openai/gpt-4o").rows
    assert 0 < cheap["cost"] < dear["cost"] and cheap["calls"] == dear["calls"]


@pytest.mark.parametrize("stops_at", ["<example_", "<rubric>", RULE])
def test_a_stopped_run_resumes_to_the_same_result_and_pays_once(server, cli, stops_at):
    honest = server.reply = judge_that(lambda prompt, body: RULE in prompt, rubric=RULE)
    sheet(rows(30))
    expected, calls = align(cli).rows, len(server.requests)
    shutil.rmtree("aligned")
    answered = []

    def out_of_credit(prompt, body):
        if stops_at in prompt or "Reply with the digit" in prompt:
            return Raw(429, {"error": {"message": "You exceeded your current quota.", "code": "insufficient_quota"}})
        answered.append(prompt)
        return honest(prompt, body)

    server.reply = out_of_credit
    assert "the same command goes on" in align(cli, code=3).text and not Path(PRESET).exists()
    server.reply, server.requests = honest, []
    assert align(cli).rows.equals(expected) and len(answered) + len(server.requests) == calls


def test_verdicts_that_the_source_has_are_not_asked_again(server, cli):
    server.reply = judge_that(lambda prompt, body: False)
    cli("rate", sheet(rows(25)), "--model", MODEL, "-o", "study")
    asked, server.requests = set(server.prompts), []
    align(cli, source="study")
    assert server.requests and asked.isdisjoint(server.prompts)


def test_examples_that_are_too_long_are_tried_in_a_smaller_number(server, cli):
    honest = judge_that(lambda prompt, body: "<example_" in prompt)
    too_long = Raw(400, {"error": {"message": "This model's maximum context length is 512 tokens."}})
    server.reply = lambda prompt, body: (
        too_long if prompt.count("<example_input>") > 2 and "<rubric>" not in prompt else honest(prompt, body)
    )
    sheet(rows(30))
    assert "prompts too" in align(cli).text and preset()["examples"]["count"] == 2


def test_a_judge_that_cannot_be_read_gains_from_a_mode_that_can(server, cli):
    honest = judge_that(lambda prompt, body: True)
    server.reply = lambda prompt, body: honest(prompt, body) if "response_format" in body else "Hmm."
    sheet(rows(30))
    align(cli)
    assert preset() == PLAIN | {"mode": "json"}


def test_pairs_are_aligned_without_a_map(server, cli):
    pairs = [
        {"id": n, "input": f"Q{n}", "response": f"a{n}", "response_b": f"b{n}", "score": "AB"[lot(f"a{n}", 2) - 1]}
        for n in range(90)
    ]

    def reply(prompt, body):
        if "<rubric>" in prompt:
            return "```\nPrefer the lucky one.\n```"
        first = between(prompt, "response_a")
        wins = (lot(f"a{first[1:]}", 2) == 1) == (first[0] == "a") if "lucky" in prompt else lot(prompt, 2) == 1
        return f"[RESULT] {'A' if wins else 'B'}"

    server.reply = reply
    done = align(cli, "--criterion", "preference", "--human", "score", source=sheet(pairs))
    assert value(done.rows, "kappa", rater="aligned") == 1 and "pairs have no scale" in done.text
    assert preset()["criteria"]["preference"]["description"] == "Prefer the lucky one."


@pytest.mark.slow
def test_a_preset_with_examples_and_a_map_is_one_judge_on_every_path_and_flags_what_it_learned_from(
    server, cli, caplog
):
    def label(response):
        return round((truth(response) + 2 * by_length(response)) / 3)

    server.reply = judge_that(lambda prompt, body: "<example_" in prompt)
    for name, made in (("old", rows(120, label=label)), ("new", rows(12, first=500, label=label))):
        sheet(made, f"{name}.csv")
        write(f"{name}.yaml", TASK.format(name=name))
    result = polyjudge.align(polyjudge.load("old.yaml"), Judge(model=MODEL), output="written", progress=False)
    Path("written").rename("aligned")
    assert preset() == PLAIN | {"calibration": "map.json", "examples": FIXED}
    assert value(result, "pearson_new_systems", rater="aligned") > 0.8

    cli("rate", "old.yaml", "--preset", PRESET, "-o", "old")
    old = polyjudge.load("old").verdicts.query("rater == 'aligned'").set_index(["example", "system"])
    tested = polyjudge.load("aligned/tested").verdicts.query("rater == 'aligned'").set_index(["example", "system"])
    assert old.loc[tested.index, "value"].tolist() == tested["value"].tolist()
    assert set(old.index[~old["learned"]]) == set(tested.index)

    cli("rate", "new.yaml", "--preset", PRESET, "-o", "new")
    new = polyjudge.load("new")
    expected = value(polyjudge.agreement(new), "pearson", rater="aligned")
    in_lm_eval = run_lm_eval(server, "new", settings={"preset": PRESET}, include_path=".")
    in_inspect = run_inspect("polyjudge/judge_meta", task_args={"file": "new.yaml", "preset": PRESET})
    assert (
        lm_eval_metrics(in_lm_eval, "new")["pearson"]
        == inspect_metrics(in_inspect)["pearson"]
        == pytest.approx(expected)
    )
    assert "learned" not in cli("agreement", in_inspect.location).out
    cli("agreement", "new", "--judge", "aligned", "--require", "pearson>0.5")

    example = new.examples[0]
    verdict = new.verdicts.query("rater == 'aligned' and system == 'gpt' and example == @example.id")["value"].item()
    assert Judge(preset=PRESET).score(
        input=example.input, response=example.responses["gpt"], language="eu"
    ).value == pytest.approx(verdict)

    task = Task([Sample(example.input)], solver=say(example.responses["gpt"]), scorer=judge("fluency", preset=PRESET))
    assert inspect_metrics(run_inspect(task, model="mockllm/model"))["mean"] == pytest.approx(verdict)

    caplog.clear()
    results = run_lm_eval(server, "old", settings={"preset": PRESET}, include_path=".", limit=40)
    assert "was aligned on 72 of these 120" in caplog.text
    assert "it learned from" in results["configs"]["old"]["metadata"]["polyjudge"]["results"][0]["note"]
    log = run_inspect("polyjudge/judge_meta", task_args={"file": "old.yaml", "preset": PRESET}, limit=40).location
    for source in ("old", log):
        notes = pd.DataFrame(cli("agreement", source, "--json").rows).query(
            "rater == 'aligned' and statistic == 'pearson'"
        )["note"]
        assert notes.str.contains("it learned from").all()
    assert "it learned from 216 of these 360 items" in " ".join(cli("agreement", "old").out.split())
    failed = cli("agreement", "old", "--judge", "aligned", "--require", "pearson>0.5", code=1)
    assert "the judge learned from these items" in failed.out + failed.err
    assert "it learned from some of these items" in polyjudge.report(log).read_text(encoding="utf-8")
    assert "learned from" in cli("rank", "old").out


@pytest.mark.parametrize(
    ("made", "options", "message"),
    [
        (rows(8), (), "fluency (eu) has 24 labelled items from 8 documents"),
        ([row | {"input": "Idatzi."} for row in rows()], (), "from 1 documents"),
        (rows(), ("--budget", 20), "takes 84. Raise --budget"),
        (rows(), ("--criterion", "coherence"), "No label is on these criteria"),
        (rows(), ("-o", "."), "already holds judge.yaml"),
    ],
)
def test_what_cannot_work_stops_before_any_call(server, cli, made, options, message):
    write("judge.yaml", "mode: json")
    assert message in align(cli, *options, source=sheet(made), code=2).text and not server.requests


def test_without_gepa_the_rubric_is_left_out_and_the_card_says_so(server, cli, monkeypatch):
    monkeypatch.setattr("polyjudge._building.aligning.plan.find_spec", lambda name: None)
    server.reply = judge_that(lambda prompt, body: True)
    sheet(rows(25))
    assert "polyjudge[align]" in align(cli, "--writer", MODEL, code=2).text
    assert "not tried: it needs" in align(cli).text


def test_a_rubric_survives_being_written_and_read():
    criterion = polyjudge.Criterion(name="a", description="Old?", levels={1: "Bad."})
    revised = with_rubric_text(criterion, "New?\n7: no level\n- **1**: Poor.\nScore 5: Good: very.\n1: again")
    assert (revised.description, revised.levels) == ("New?\n7: no level\n1: again", {1: "Poor.", 5: "Good: very."})
    plain = with_rubric_text(criterion, "New?\n5: Good.\n2: Fair.")
    assert with_rubric_text(criterion, rubric_text(plain)) == plain


def test_new_items_of_a_learned_document_are_flagged_and_never_see_it(server, cli):
    server.reply = judge_that(lambda prompt, body: "<example_" in prompt)
    old = [row | {"group": f"source-{row['item']}"} for row in rows(30)]
    align(cli, source=sheet(old))
    learned = {row["group"] for row in old} - {f"source-{e.id}" for e in polyjudge.load("aligned/tested").examples}
    new = [row | {"item": f"new-{row['item']}", "input": f"Beste {row['input']}"} for row in old[::3]]
    server.requests = []
    study = polyjudge.rate(polyjudge.load(new), Judge(preset=PRESET))
    flagged = study.verdicts.query("learned")["example"]
    assert {study.by_key[item, "eu"].group for item in flagged} == learned
    assert not any(f"\n{between(prompt, 'input').removeprefix('Beste ')}\n" in prompt for prompt in server.prompts)


def test_the_judges_own_examples_lose_the_test_items(server, cli):
    server.reply = judge_that(lambda prompt, body: False)
    done = align(cli, "-S", "examples={source: ratings.csv, choose: nearest}", source=sheet(rows(30)))
    tested = {example.input for example in polyjudge.load("aligned/tested").examples}
    assert not any(f"<example_input>\n{text}\n" in prompt for text in tested for prompt in server.prompts)
    assert "cut from 30 inputs to 9" in done.text


def test_a_judge_that_is_right_on_the_few_items_that_it_reads_counts_as_zero(server, cli):
    honest = judge_that(lambda prompt, body: True)
    server.reply = lambda prompt, body: (
        honest(prompt, body) if "response_format" in body or lot(prompt) == 1 else "Hmm."
    )
    text = align(cli, source=sheet(rows(40))).text
    assert "goes from .00 to 1.00: a gain of +1.00" in text and "counts as zero" in text


def test_a_mode_that_the_server_rejects_is_left_out_and_a_small_budget_still_fits_a_map(server, cli):
    honest = judge_that(lambda prompt, body: False)
    server.reply = lambda prompt, body: Raw(400) if "response_format" in body else honest(prompt, body)
    text = align(cli, "--budget", 450, source=sheet(rows(label=by_length))).text
    assert "mode=json - not possible" in text and preset() == PLAIN | {"calibration": "map.json"}
    assert len(server.requests) <= 452  # A rejected call is followed by one that checks the server.


def test_tasks_that_share_a_criterion_are_refused(server, cli):
    for first, name in enumerate(("one", "two")):
        sheet(rows(first=100 * first), f"{name}.csv")
        write(f"judge_{name}.yaml", TASK.format(name=name).replace("task: ", "task: judge_"))
    assert "one task at a time" in align(cli, "judge_two.yaml", source="judge_one.yaml", code=2).text


def test_the_sentence_that_a_judge_was_aligned_on_finds_its_revised_rubric_and_scale(server, cli):
    def polite(response):
        return "yes" if lot(response, 2) == 1 else "no"

    def reply(prompt, body):
        if "<rubric>" in prompt:
            return f"<rubric>{RULE}</rubric>"
        return f"[RESULT] {polite(between(prompt, 'response') if RULE in prompt else prompt)}"

    server.reply = reply
    made = [{key: cell for key, cell in row.items() if key != "criterion"} for row in rows(label=polite)]
    align(cli, "--criterion", "Is it polite?", source=sheet(made))
    verdict = Judge(preset=PRESET).score(response="kaixo", criterion="Is it polite?")
    assert RULE in server.prompts[-1] and verdict.value == (polite("kaixo") == "yes")


def test_a_judge_that_never_gives_a_verdict_is_called_so(server, cli):
    server.reply = lambda prompt, body: "No idea."
    text = align(cli, source=sheet(rows(25)), code=3).text
    assert "hold no verdict (30 no_verdict)" in text and "No idea." in text
    assert not any("<rubric>" in prompt for prompt in server.prompts)


def test_items_that_a_server_always_rejects_do_not_block_the_result(server, cli):
    honest = judge_that(lambda prompt, body: "<example_" in prompt)

    def reply(prompt, body):
        if "<response>" not in prompt:
            return "1"
        return Raw(400) if lot(between(prompt, "input"), 6) == 1 else honest(prompt, body)

    server.reply = reply
    assert "rests on the other items" in align(cli, source=sheet(rows()), code=3).text and "examples" in preset()


def test_a_writer_that_never_stops_is_given_up_and_not_paid_again(server, cli):
    honest = judge_that(lambda prompt, body: False)
    server.reply = lambda prompt, body: completion("a a", "length") if "<rubric>" in prompt else honest(prompt, body)
    assert "the writer gave no" in align(cli, source=sheet(rows(25))).text
    assert len({prompt for prompt in server.prompts if "<rubric>" in prompt}) == 2
    server.requests = []
    align(cli)
    assert not server.requests
