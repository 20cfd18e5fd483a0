"""Several criteria, names and thresholds in Inspect's scorer."""

import math
from pathlib import Path

import pytest
from inspect_ai import Epochs, Task, score
from inspect_ai.dataset import Sample
from inspect_ai.log import read_eval_log, recompute_metrics
from inspect_ai.model import GenerateConfig, get_model
from inspect_ai.scorer import includes, pass_at
from inspect_ai.scorer._scorer import scorer_create
from scipy.stats import sem

import polyjudge
from polyjudge import PolyjudgeError
from polyjudge.for_inspect import judge
from server import between
from support import KEY, MODEL, inspect_metrics, run_inspect

WRITER = "openai-api/local/writer"
POLITE = "Is the answer polite?"


@pytest.fixture
def evaluate(server):
    """Each input lists a response for each epoch. A response is the verdict, or "fluency/politeness"."""
    waiting = {}

    def reply(prompt, body):
        if body["model"] == "writer":
            return waiting[prompt].pop()
        return f"[RESULT] {between(prompt, 'response').split('/')[-1 if 'polite' in prompt else 0]}"

    def run(inputs, scorer, languages=None, grader=MODEL, **options):
        samples = [Sample(input=f"{number}: {text}") for number, text in enumerate(inputs)]
        for sample, language in zip(samples, languages or (), strict=False):
            sample.metadata = {"language": language}
        waiting.update({sample.input: sample.input.split()[1:] for sample in samples})
        roles = {"grader": grader} if grader else None
        return run_inspect(Task(dataset=samples, scorer=scorer), model=WRITER, model_roles=roles, **options)

    server.reply = reply
    return run


def judge_calls(server):
    return [prompt for prompt in server.prompts if "<response>" in prompt]


def test_each_criterion_has_its_own_metrics(evaluate, server):
    log = evaluate(["5/1", "3/x", "x/2", "x/x"], judge(["fluency", POLITE]), ["eu", "es", "es", "es"], max_samples=1)
    metrics = inspect_metrics(log)
    expected = {
        "fluency_mean": 4,
        "fluency_stderr": 1,
        "fluency_mean_es": 3,
        "fluency_unscored": 2,
        "is_the_answer_polite_mean": 1.5,
        "is_the_answer_polite_unscored_es": 2,
    }
    assert metrics.items() >= expected.items()
    assert log.samples[0].scores["judge"].value == {"fluency": 5, "is_the_answer_polite": 1}
    first, second, *_ = judge_calls(server)
    assert first.partition("Rubric:")[0] == second.partition("Rubric:")[0]
    means = polyjudge.load(log.location).verdicts.groupby("criterion")["value"].mean()
    assert means.to_dict() == {"fluency": 4, "is_the_answer_polite": 1.5}
    saved = read_eval_log(log.location)
    recompute_metrics(saved)
    assert inspect_metrics(saved).items() >= expected.items()


def test_a_list_of_criteria_with_no_score_at_all_says_so(evaluate):
    metrics = inspect_metrics(evaluate(["x/x"], judge(["fluency", POLITE], threshold=4)))
    assert math.isnan(metrics["fluency_pass_rate"]) and metrics["is_the_answer_polite_unscored"] == 1


def test_scorers_take_their_names(evaluate):
    log = evaluate(["5/1"], [judge("fluency", name="style"), judge(POLITE, name="tone"), judge("coherence")])
    assert [inspect_metrics(log, name)["mean"] for name in ("style", "tone", "judge")] == [5, 1, 5]
    from_command_line = scorer_create("polyjudge/judge", criterion="fluency", name="later", threshold=4)
    log = score(log, from_command_line, action="append", display="none")
    assert inspect_metrics(log, "later")["pass_rate"] == 1


def test_a_threshold_adds_the_pass_rate(evaluate):
    metrics = inspect_metrics(evaluate(["5", "4", "3", "1", "1", "x"], judge(threshold=4)))
    expected = {"pass_rate": 0.4, "pass_rate_stderr": sem([1, 1, 0, 0, 0]), "mean": 2.8, "stderr": sem([5, 4, 3, 1, 1])}
    assert {name: metrics[name] for name in expected} == pytest.approx(expected) and metrics["unscored"] == 1


def test_reducers_count_passes_by_the_threshold(evaluate):
    epochs = Epochs(3, ["pass_at_2", "mean", "at_least_2"])
    log = evaluate(
        ["1/5 1/5 1/5", "5/5 1/5 3/5"], judge(["fluency", POLITE], threshold={"fluency": 4, POLITE: 5}), epochs=epochs
    )
    rates = {part.reducer: part.metrics["fluency_pass_rate"].value for part in log.results.scores if part.reducer}
    assert rates == pytest.approx({"pass_at_2": (0 + 2 / 3) / 2, "mean": 1 / 6, "at_least_2": 0})
    assert inspect_metrics(log).items() >= {"fluency_mean": 2, "is_the_answer_polite_pass_rate": 1}.items()


@pytest.mark.parametrize("reducer", ["pass_at_2", "pass_k_2", "at_least_2"])
def test_a_reducer_that_would_pass_every_score_stops_before_any_call(evaluate, server, reducer):
    log = evaluate(["1 1 1"], judge(), epochs=Epochs(3, [reducer]), succeed=False)
    assert "threshold=4" in log.error.message and not judge_calls(server)


def test_that_also_holds_when_a_log_is_scored(evaluate, server):
    log = evaluate(["1 1 1"], includes(), epochs=Epochs(3, ["pass_at_2"]))
    with pytest.raises(PolyjudgeError, match="threshold=4"):
        score(log, judge(), action="append", display="none")
    assert not judge_calls(server)
    log = evaluate(["1 1 1"], includes(), epochs=3)
    with pytest.warns(UserWarning, match="Do not use this result"):
        score(log, judge(), epochs_reducer="pass_at_2", action="overwrite", display="none")


def test_a_reducer_with_a_value_of_its_own_needs_no_threshold(evaluate):
    epochs = Epochs(3, [pass_at(2, value=4)])
    assert inspect_metrics(evaluate(["1 1 1", "5 5 1"], judge(), epochs=epochs))["mean"] == 0.5
    assert "Remove value=4" in evaluate(["5 5 5"], judge(threshold=4), epochs=epochs, succeed=False).error.message


def test_the_samples_behind_a_pass_rate_are_counted(evaluate):
    metrics = inspect_metrics(evaluate(["1 x x", "5 5 5"], judge(threshold=4), epochs=Epochs(3, "pass_at_2")))
    assert (metrics["pass_rate"], metrics["pass_rate_n"], metrics["unscored"]) == (1, 1, 2)


def test_an_answer_passes_if_it_has_no_hallucination(evaluate):
    metrics = inspect_metrics(evaluate(["yes", "no", "no", "no"], judge("hallucination", threshold=0.5)))
    assert (metrics["mean"], metrics["pass_rate"]) == (0.25, 0.75)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"threshold": 0.7}, "every score would pass"),
        ({"criterion": ["fluency", "truthfulness"], "threshold": 4}, "truthfulness runs from 0 to 1"),
        ({"threshold": "high"}, "expected a number"),
        ({"threshold": math.nan}, "every score would fail"),
        ({"criterion": ["fluency"], "threshold": {"fluent": 4}}, "Did you mean 'fluency'"),
        ({"criterion": []}, "empty"),
        ({"criterion": ["fluency", "fluency"]}, "Two criteria"),
        ({"criterion": ["fluency", "preference"]}, "a scorer for each"),
        ({"criterion": "fluency, coherence, correctness"}, "as a list"),
        ({"criterion": "answer relevance"}, "Did you mean 'answer_relevance'"),
        ({"criterion": "fluency and corectness"}, "as a list"),
        ({"treshold": 4}, "Did you mean 'threshold'"),
        ({"criterion": [4]}, "a name, a sentence or a dictionary"),
    ],
)
def test_unclear_criteria_and_thresholds_are_refused(settings, message):
    with pytest.raises(PolyjudgeError, match=message):
        judge(**settings)


def test_a_sentence_survives_the_commas_of_inspects_command_line(evaluate):
    pieces = "fluency, Is it polite, short, and kind?".split(",")  # noqa: SIM905
    metrics = inspect_metrics(evaluate(["5/1"], judge(pieces)))
    assert (metrics["fluency_mean"], metrics["is_it_polite_short_and_kind_mean"]) == (5, 1)


def test_a_model_object_is_used_as_it_is_and_its_key_stays_out_of_the_log(evaluate, server):
    model = get_model(MODEL, config=GenerateConfig(max_tokens=77), api_key=KEY)
    log = evaluate(["3"], judge(model=model), grader=None, log_format="json")
    assert inspect_metrics(log)["mean"] == 3 and server.requests[-1]["max_tokens"] == 77
    evaluate(["3"], judge(model=model), grader=MODEL)
    assert server.requests[-1]["max_tokens"] == 77
    assert KEY not in Path(log.location).read_text("utf-8")
