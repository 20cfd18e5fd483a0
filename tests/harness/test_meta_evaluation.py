"""Meta-evaluation through the real harnesses, with a loopback server as the judge."""

import json
import math
import re
from pathlib import Path

import pytest
from inspect_ai import eval_retry
from scipy import stats
from sklearn.metrics import cohen_kappa_score

import polyjudge
from polyjudge import PolyjudgeError
from server import Raw, arbitrary, between
from support import (
    KEY,
    MODEL,
    ROOT,
    chat_args,
    inspect_metrics,
    lm_eval_metrics,
    needs_data,
    read_jsonl,
    run,
    run_inspect,
    run_lm_eval,
    value,
    write,
)

STARTER = "judge_starter_eu"
GOLD = {row["response"]: row["score"] for row in read_jsonl(ROOT / "tasks/eu/starter.jsonl")}


@pytest.mark.slow
def test_the_same_replies_give_the_same_numbers_in_both_harnesses_the_cli_and_scipy(server):
    ours = lm_eval_metrics(run_lm_eval(server, STARTER), STARTER)
    sent = sorted(server.prompts)
    server.requests.clear()
    log = run_inspect(f"polyjudge/{STARTER}")
    assert sorted(server.prompts) == sent
    assert inspect_metrics(log) == ours

    read = [(GOLD[between(p, "response")], int(reply[-1])) for p in sent if "RESULT" in (reply := arbitrary(p))]
    gold, judged = zip(*read, strict=True)
    assert 30 < len(read) < 40
    assert ours["pearson"] == pytest.approx(stats.pearsonr(gold, judged)[0])
    assert ours["spearman"] == pytest.approx(stats.spearmanr(gold, judged)[0])
    assert ours["kendall"] == pytest.approx(stats.kendalltau(gold, judged)[0])
    assert ours["weighted_kappa"] == pytest.approx(
        cohen_kappa_score(gold, judged, weights="linear", labels=range(1, 6))
    )
    assert ours["read"] == len(read) / 40
    assert ours["failed_no_verdict"] == (40 - len(read)) / 40

    rows = polyjudge.agreement(polyjudge.load(log.location), context=False).set_index("statistic")
    assert rows.loc["pearson", ["value", "stderr", "labels"]].tolist() == [
        ours["pearson"],
        ours["pearson_stderr"],
        "designed",
    ]


@pytest.mark.slow
def test_stock_lm_eval_finds_the_task_and_prints_an_error_beside_the_correlation(server):
    arguments = ",".join(f"{key}={each}" for key, each in chat_args(server).items())
    done = run(
        *("lm_eval", "--model", "local-chat-completions", "--model_args", arguments, "--apply_chat_template"),
        *("--tasks", STARTER, "--output_path", "out", "--log_samples"),
    )
    shown = re.search(r"\|pearson +\|↑ +\| *(-?[\d.]+)\|± +\|([\d.]+)\|", done.stdout)
    assert "designed labels" in done.stdout
    assert "judge|feedback|en,en,en|" in done.stderr
    rows = polyjudge.agreement(polyjudge.load(*Path("out").rglob("samples_*.jsonl")), context=False).set_index(
        "statistic"
    )
    assert [float(shown[1]), float(shown[2])] == pytest.approx(
        rows.loc["pearson", ["value", "stderr"]].tolist(), abs=1e-4
    )


@pytest.mark.slow
def test_stock_inspect_finds_the_task(server):
    done = run(
        "inspect", "eval", f"polyjudge/{STARTER}", "--model", MODEL, "--display", "plain", "--temperature", "0.5"
    )
    assert re.search(r"pearson +-?0\.\d+", done.stdout)
    assert {body["temperature"] for body in server.requests} == {0.5}


@pytest.mark.slow
def test_one_judge_has_one_signature_and_the_same_prompts_everywhere(server):
    settings = {"instructions_language": "eu", "rubric_language": "es", "feedback_language": "en", "max_tokens": 300}
    write(
        "mine.yaml",
        json.dumps({**{k: v for k, v in settings.items() if k != "max_tokens"}, "generation": {"max_tokens": 300}}),
    )
    server.reply = lambda prompt, body: "[EMAITZA] 3"
    signatures, prompts = [], []

    def note(signature):
        signatures.append(signature.partition("|")[2])
        prompts.append(sorted(server.prompts))
        assert {body.get("max_tokens") for body in server.requests} == {300}
        server.requests.clear()

    results = run_lm_eval(server, STARTER, settings=settings)
    note(results["configs"][STARTER]["metadata"]["polyjudge"]["signatures"]["correctness"])
    note(
        polyjudge.load(run_inspect(f"polyjudge/{STARTER}", task_args={"preset": "mine.yaml"}).location)
        .verdicts["signature"]
        .iloc[0]
    )
    study = polyjudge.rate(polyjudge.load(STARTER), polyjudge.Judge(model=MODEL, preset="mine.yaml"))
    note(study.verdicts["signature"].iloc[0])

    from inspect_ai import Task
    from inspect_ai.dataset import Sample

    from polyjudge.for_inspect import judge

    answers = {each.input: each.responses[""] for each in study.examples}
    samples = [Sample(input=each.input, target=each.reference) for each in study.examples]
    server.reply = lambda prompt, body: answers.get(prompt, "[EMAITZA] 3")
    scorer = judge("correctness", "eu", preset="mine.yaml")
    log = run_inspect(
        Task(dataset=samples, scorer=scorer), model="openai-api/local/writer", model_roles={"grader": MODEL}
    )
    server.requests[:] = [body for body in server.requests if body["model"] == "judge"]
    note(polyjudge.load(log.location).verdicts["signature"].iloc[0])

    assert len(set(signatures)) == 1
    assert signatures[0].startswith("feedback|eu,es,en|")
    assert all(each == prompts[0] for each in prompts)


@pytest.mark.slow
def test_repeats_are_separate_samples_and_are_averaged(server):
    server.reply = lambda prompt, body: f"[RESULT] {min(5, GOLD[between(prompt, 'response')] + body['seed'] % 2)}"
    metrics = lm_eval_metrics(run_lm_eval(server, STARTER, settings={"repeats": 2, "temperature": 0.7}), STARTER)
    assert len(server.requests) == 80
    assert metrics["mse"] == pytest.approx(0.8 * 0.25)
    log = run_inspect(f"polyjudge/{STARTER}", task_args={"seed": 1234, "temperature": 0.7}, epochs=2)
    assert inspect_metrics(log)["mse"] == pytest.approx(0.8 * 0.25)


@pytest.mark.slow
def test_a_judge_that_gives_no_verdict_gets_no_numbers(server):
    server.reply = lambda prompt, body: "lol"
    metrics = lm_eval_metrics(run_lm_eval(server, STARTER), STARTER)
    assert math.isnan(metrics["pearson"]) and math.isnan(metrics["mse"])
    assert (metrics["read"], metrics["failed_no_verdict"]) == (0, 1)
    assert inspect_metrics(run_inspect(f"polyjudge/{STARTER}"))["read"] == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"settings": {"mode": "probability", "repeats": 3}}, "repeats cannot apply"),
        ({"settings": {"mode": "paper"}}, "has none"),
        ({"settings": {"repeat": 3}}, "Did you mean 'repeats'"),
        ({"settings": {"instructions_language": "sw"}}, "no language pack for 'sw'"),
        ({"settings": {"model": "openai/gpt-4o"}}, "the harness runs judge"),
        ({"settings": {"model": ["a/b", "a/c"]}}, "For a jury"),
        ({"num_fewshot": 2, "settings": {"examples": 3}}, "Remove --num_fewshot"),
        ({"apply_chat_template": False}, "Add --apply_chat_template"),
        ({"gen_kwargs": "do_sample=True"}, "needs a temperature"),
    ],
)
def test_a_setting_that_cannot_apply_is_an_error_before_any_call(server, options, message):
    with pytest.raises(PolyjudgeError, match=message):
        run_lm_eval(server, STARTER, **options)
    assert not server.requests


def test_inspect_refuses_an_unknown_task_argument(server):
    with pytest.raises(PolyjudgeError, match="Did you mean 'mode'"):
        run_inspect(f"polyjudge/{STARTER}", task_args={"mod": "probability"})


def test_a_setting_outside_our_namespace_is_not_ignored():
    from support import task_manager

    with pytest.raises(PolyjudgeError, match='"polyjudge": {"mode"'):
        task_manager(metadata={"mode": "probability"}).load(STARTER)


def test_a_null_temperature_is_left_out(server):
    run_lm_eval(server, STARTER, limit=1, gen_kwargs="temperature=null")
    assert "temperature" not in server.requests[-1]


@pytest.mark.slow
def test_harness_flags_that_change_the_judge_change_its_signature(server):
    options = [{}, {"gen_kwargs": "temperature=0.3"}, {"gen_kwargs": "top_k=3"}, {"system_instruction": "Be harsh."}]
    versions = {run_lm_eval(server, STARTER, limit=1, **each)["versions"][STARTER] for each in options}
    assert len(versions) == 4
    assert server.requests[-1]["messages"][0] == {"role": "system", "content": "Be harsh."}


@pytest.mark.slow
def test_lm_evals_caches_never_serve_another_judges_replies_or_prompts(server, monkeypatch):
    run_lm_eval(server, STARTER, limit=2, use_cache="cache/replies", cache_requests=True)
    run_lm_eval(
        server,
        STARTER,
        limit=2,
        use_cache="cache/replies",
        cache_requests=True,
        settings={"instructions_language": "eu"},
    )
    assert ["EMAITZA" in prompt for prompt in server.prompts] == [False, False, True, True]
    with pytest.raises(PolyjudgeError, match="holds the replies of judge"):
        run_lm_eval(server, STARTER, limit=2, use_cache="cache/replies", model="another")


def test_the_saved_task_config_holds_no_key():
    from support import task_manager

    task = task_manager(metadata={"api_key": KEY}).load(STARTER)["tasks"][STARTER]
    assert KEY not in str(task.dump_config())


@pytest.mark.slow
def test_a_prompt_that_the_server_finds_too_long_is_a_counted_failure_in_inspect(server):
    error = {"error": {"message": "This model's maximum context length is 64 tokens."}}
    server.reply = lambda prompt, body: Raw(400, error) if GOLD[between(prompt, "response")] == 1 else "[RESULT] 2"
    assert inspect_metrics(run_inspect(f"polyjudge/{STARTER}"))["failed_too_long"] == 0.2


@pytest.mark.slow
def test_eval_retry_finishes_an_interrupted_run(server):
    whole = inspect_metrics(run_inspect(f"polyjudge/{STARTER}"))
    server.requests.clear()
    server.reply = lambda prompt, body: arbitrary(prompt) if len(server.requests) < 20 else Raw(401)
    broken = run_inspect(f"polyjudge/{STARTER}", succeed=False, max_samples=1)
    server.reply = arbitrary
    (log,) = eval_retry(broken.location, display="none")
    assert inspect_metrics(log) == whole
    assert len(server.requests) < 45


@pytest.mark.slow
@needs_data
def test_a_limit_means_the_same_items_of_each_member_in_both_harnesses(server):
    results = run_lm_eval(server, "judge_meta_eu", limit=20)
    log = run_inspect("polyjudge/judge_meta_eu", limit=20)
    members = [f"judge_meta_eu_{name}" for name in ("basse", "mushroom", "recon", "truthfulqa")]
    assert [score.name for score in log.results.scores] == [*members, "judge_meta_eu"]
    assert sorted(results["results"]) == ["judge_meta_eu", *members]
    for task in members:
        assert inspect_metrics(log, task) == pytest.approx(lm_eval_metrics(results, task), nan_ok=True, abs=0)
    rows = polyjudge.agreement(polyjudge.load(log.location))
    assert value(rows, "kendall", criterion="5w1h") == inspect_metrics(log, members[0])["kendall_5w1h"]
    assert set(zip(rows["criterion"], rows["labels"], strict=True)) > {("recon", "designed"), ("fluency", "human")}


@pytest.mark.slow
@needs_data
@pytest.mark.parametrize(("language", "limit", "calls"), [("hi", 30, 30 * (2 + 2 + 1 + 3 + 2 + 1)), ("ca", None, 900)])
def test_a_whole_language_finishes(server, language, limit, calls):
    results = run_lm_eval(server, f"judge_meta_{language}", limit=limit)
    assert len(server.requests) == calls
    headline = lm_eval_metrics(results, f"judge_meta_{language}")
    assert abs(headline["agreement"]) < 3 * headline["agreement_stderr"]  # The verdicts are arbitrary.
    # One reply in twelve is unreadable. By chance, a member of 30 items may have none.
    assert sum(lm_eval_metrics(results, task)["read"] == 1 for task in results["configs"]) <= (1 if limit else 0)
    for task in results["configs"]:
        metrics = lm_eval_metrics(results, task)
        assert 0.8 < metrics["read"] <= 1
        assert all(math.isfinite(each) for each in metrics.values())
        assert len([name for name in metrics if not name.endswith("_stderr")]) <= 23


@pytest.mark.slow
@needs_data
def test_the_full_table_has_every_statistic_of_every_criterion(server):
    task = "judge_meta_es_basse"
    metrics = lm_eval_metrics(run_lm_eval(server, task, limit=30, settings={"table": "full"}), task)
    assert {"mse_fluency", "weighted_kappa_5w1h", "system_kendall_relevance", "within_one_coherence"} < metrics.keys()
    log = run_inspect(f"polyjudge/{task}", limit=30, task_args={"table": "full"})
    assert inspect_metrics(log) == pytest.approx(metrics, nan_ok=True)


@pytest.mark.slow
@needs_data
def test_pairs_are_judged_in_both_orders(server):
    task = "judge_meta_en_llmbar"
    server.reply = lambda prompt, body: "[RESULT] A"
    metrics = lm_eval_metrics(run_lm_eval(server, task, limit=30), task)
    assert (metrics["accuracy"], metrics["position_consistency"], len(server.requests)) == (0.5, 0, 60)

    study = polyjudge.load(task)
    better = {
        study.by_key[row.example, "en"].responses["A" if row.value > 0 else "B"] for row in study.labels.itertuples()
    }
    server.reply = lambda prompt, body: "[RESULT] " + "BA"[between(prompt, "response_a") in better]
    metrics = inspect_metrics(run_inspect(f"polyjudge/{task}", limit=30))
    assert (metrics["accuracy"], metrics["kappa"], metrics["position_consistency"]) == (1, 1, 1)


@needs_data
def test_the_paper_mode_sends_the_files_own_prompts_and_keeps_failures_as_zeros(server):
    from polyjudge._data.tasks.download import pinned

    task = "judge_meta_eu_recon_translated"
    gold = {
        r["inputs"]: r["gold"]
        for r in read_jsonl(pinned("hitz-zentroa/mJudge/evaluation/benchmarks/recon/recon_eu.jsonl"))
    }
    server.reply = lambda prompt, body: f"[EMAITZA] {gold[prompt]} [RESULT] 1" if gold[prompt] != 4 else "Score: 4"
    metrics = lm_eval_metrics(run_lm_eval(server, task, limit=10, settings={"preset": "mjudge"}), task)
    assert len(server.requests) == 30
    assert (metrics["zeros"], metrics["repeat_alpha"]) == (2, 1)
    assert metrics["pearson"] == pytest.approx(0.493, abs=5e-4)
    assert (metrics["mse"], metrics["exact_agreement"]) == pytest.approx((3.2, 0.8))


@needs_data
def test_a_rubric_language_cannot_apply_to_a_task_with_its_own_rubrics(server):
    with pytest.raises(PolyjudgeError, match="own rubric, written in en"):
        run_lm_eval(server, "judge_meta_eu_recon", settings={"rubric_language": "eu"})
