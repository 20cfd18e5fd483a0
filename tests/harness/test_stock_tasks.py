"""A judge on lm-eval's own gsm8k. Its data set cannot be downloaded here, so two made-up rows stand in for it."""

import shutil
from pathlib import Path

import datasets
import pytest
from lm_eval import simple_evaluate
from lm_eval.loggers import EvaluationTracker
from lm_eval.tasks import TaskManager
from lm_eval.tasks._index import TaskIndex

import polyjudge
from polyjudge import Judge, PolyjudgeError
from server import between
from support import MODEL, ROOT, chat_args, write

ANSWERS = {"6 * 7": "Six sevens make 42.", "2 + 2": "I think it is 5."}
ROWS = [
    {"question": "6 * 7", "answer": "#### 42", "spellings": ["42", "forty-two"]},
    {"question": "2 + 2", "answer": "#### 4", "spellings": ["4", "four"]},
]
TASK = "gsm8k_judged"


@pytest.fixture
def run(server, monkeypatch):
    yaml_files = TaskIndex._iter_yaml_files

    def few_stock_files(root):
        is_stock = root.parent.name == "lm_eval"
        return [*yaml_files(root / "gsm8k"), *yaml_files(root / "piqa")] if is_stock else yaml_files(root)

    monkeypatch.setattr(TaskIndex, "_iter_yaml_files", few_stock_files)
    rows = datasets.Dataset.from_list(ROWS)
    monkeypatch.setattr(datasets, "load_dataset", lambda *args, **kwargs: {"train": rows, "test": rows})

    def reply(prompt, body):
        if body["model"] == "writer":
            return next(answer for question, answer in ANSWERS.items() if question in prompt)
        is_right = "42" in between(prompt, "response")
        return f"[RESULT] {3 if 'step explained' in prompt else 5 if is_right else 1}"

    def evaluate(task=TASK, metadata=None, **settings):
        metadata = {"polyjudge": settings} if settings else metadata
        manager = TaskManager(include_path=".", metadata=metadata)
        arguments = chat_args(server, "writer")
        server.requests.clear()
        return simple_evaluate(
            "local-chat-completions", arguments, [task], task_manager=manager, apply_chat_template=True, num_fewshot=0
        )

    server.reply = reply
    return evaluate


def seen(server, tag):
    prompts = [prompt for prompt in server.prompts if "<response>" in prompt and "response is empty" not in prompt]
    return sorted(between(prompt, tag) for prompt in prompts)


def save_samples(results, task):
    tracker = EvaluationTracker(output_path="out")
    tracker.general_config_tracker.log_experiment_args("local-chat-completions", "model=writer", None, None, False)
    samples = results.pop("samples")
    tracker.save_results_aggregated(results=results, samples=samples)
    tracker.save_results_samples(task, samples[task])
    return next(Path("out").rglob("samples_*.jsonl"))


def test_new_judged_writes_a_task_that_judges_the_raw_response(run, cli, server):
    cli("new", "judged", "gsm8k", "--model", MODEL)
    assert "judge of correctness" in cli("check", "gsm8k_judged.yaml").out
    results = run()
    metrics = results["results"][TASK]
    assert seen(server, "response") == sorted(ANSWERS.values())
    assert (metrics["judge,raw"], metrics["exact_match,flexible-extract"]) == (3, 0.5)
    assert "exact_match,raw" not in metrics and "judge,strict-match" not in metrics
    assert results["versions"][TASK] == 3
    samples = save_samples(results, TASK)
    for columns in (None, {"response": "raw"}):
        assert sorted(polyjudge.load(samples, columns=columns).verdicts["value"]) == [1, 5]
    assert polyjudge.load(samples, columns={"response": "strict-match"}).verdicts.empty


@pytest.mark.parametrize(
    ("task", "message"),
    [("gsm8", "Did you mean 'gsm8k'"), ("piqa", "generates no text"), ("math_word_problems", "members: gsm8k")],
)
def test_new_judged_refuses_what_cannot_be_judged(run, cli, task, message):
    assert message in cli("new", "judged", task, code=2).err


def test_the_example_has_metrics_for_each_criterion_and_its_samples_can_be_judged_again(run, server):
    shutil.copy(ROOT / "examples/lm_eval/gsm8k_judged.yaml", ".")
    results = run(model=MODEL)
    expected = {
        "judge_scored": 2,
        "judge_correctness": 3,
        "judge_correctness_pass_rate": 0.5,
        "judge_correctness_pass_rate_stderr": 0.5,
        "judge_is_each_step_explained": 3,
        "judge_is_each_step_explained_pass_rate": 0,
    }
    assert {name: results["results"][TASK][f"{name},raw"] for name in expected} == pytest.approx(expected)
    live = sorted(prompt for prompt in server.prompts if any(answer in prompt for answer in ANSWERS.values()))
    server.requests.clear()
    polyjudge.rate(polyjudge.load(save_samples(results, TASK)), Judge(model=MODEL, name="again"))
    assert sorted(server.prompts) == live


def test_the_key_response_chooses_a_filter_and_shows_the_description(run, server, caplog):
    keys = "class: !function polyjudge.for_lm_eval.JudgedTask\nextends: gsm8k\njudge: {}\n"
    write("t.yaml", f'task: {TASK}\n{keys}description: "Be exact.\\n"\ndoc_to_target: spellings\n')
    metrics = run(model=MODEL, response="flexible-extract")["results"][TASK]
    assert seen(server, "response") == ["42.", "5."] and "judge,strict-match" not in metrics
    assert seen(server, "input")[0] == "Be exact.\nQuestion: 2 + 2\nAnswer:"
    assert seen(server, "reference")[0].endswith("correct:\n- 4\n- four")
    assert "response: raw" not in caplog.text

    assert run(model=MODEL)["results"][TASK]["judge,strict-match"] == 1
    assert "[invalid]" in seen(server, "response") and "add `response: raw`" in caplog.text
    with pytest.raises(PolyjudgeError, match="Did you mean 'strict-match'"):
        run(model=MODEL, response="strict_match")


def test_settings_that_nothing_reads_get_a_warning_and_the_samples_can_be_judged_raw(run, caplog):
    samples = save_samples(run("gsm8k", criterion="fluency"), "gsm8k")
    assert "no task in this run has a judge" in caplog.text

    def responses(**options):
        return sorted(
            text for example in polyjudge.load(samples, **options).examples for text in example.responses.values()
        )

    assert responses(columns={"response": "raw"}) == sorted(ANSWERS.values())
    assert responses(columns={"response": "flexible-extract"}) == ["42.", "5."] and "response=raw" not in caplog.text
    assert responses() == ["[invalid]"] * 2 and "--column response=raw" in caplog.text
    with pytest.raises(PolyjudgeError, match="a filter of lm-eval"):
        responses(columns={"response": "rwa"})


def test_settings_outside_the_key_polyjudge_get_a_warning(run, cli, caplog):
    cli("new", "judged", "gsm8k", "--model", MODEL)
    run(metadata={"threshold": 4})
    assert "'threshold' in --metadata has no effect" in caplog.text
