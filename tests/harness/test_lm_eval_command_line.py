"""Task files that are given on lm-eval's command line, which forgets where they were."""

import json
import sys
from pathlib import Path

import pytest
from lm_eval.tasks._yaml_loader import load_yaml

from polyjudge import PolyjudgeError
from polyjudge._harness.lm_eval.task_file import task_file
from polyjudge.for_lm_eval import JudgedTask
from server import between
from support import MODEL, ROOT, run, write

TASK = """\
task: {name}
class: !function polyjudge.for_lm_eval.Task
language: "en"
source: {{path: ratings.csv}}
columns: {{id: id, response: response}}
criteria: {{fluency: {{column: score, low: 1, high: 5}}}}
about: {{license: CC0-1.0, citation: Made up, labels: designed}}
"""


@pytest.fixture(autouse=True)
def two_tasks():
    """One task's name is part of the other's. People agree with a judge that echoes in one, and not in the other."""
    for folder, name, sign in (("new", "reviews_v2", 1), ("old", "reviews", -1)):
        write(f"{folder}/{name}.yaml", TASK.format(name=name))
        write(
            f"{folder}/ratings.csv",
            "id,response,score\n" + "".join(f"{n},{n},{3 + sign * (n - 3)}\n" for n in range(1, 6)),
        )


@pytest.mark.slow
def test_each_file_runs_on_its_own_data_and_inspect_is_not_imported(server):
    server.reply = lambda prompt, body: f"[RESULT] {between(prompt, 'response')}"
    program = (
        "import sys; from lm_eval.__main__ import cli_evaluate; cli_evaluate(); print('inspect_ai' in sys.modules)"
    )
    done = run(
        *("python", "-c", program, "--tasks", "new/reviews_v2.yaml,old/reviews.yaml", "--output_path", "out"),
        *("--model", "local-chat-completions", "--apply_chat_template"),
        *("--model_args", f"model=judge,base_url={server.url}/chat/completions"),
    )
    saved = json.loads(next(Path("out").rglob("results_*.json")).read_text())
    pearson = {name: metrics["pearson,none"] for name, metrics in saved["results"].items()}
    assert pearson == pytest.approx({"reviews_v2": 1, "reviews": -1})
    directions = saved["higher_is_better"]["reviews"]
    assert (directions["pearson"], directions["mse"]) == (True, False)
    assert done.stdout.endswith("False\n")


@pytest.mark.parametrize(
    "arguments",
    [
        "--tasks new/reviews_v2.yaml,old/reviews.yaml",
        "run -t new/reviews_v2.yaml old/reviews.yaml --limit 3",
        "--tasks=???/reviews*.yaml",
        "--tasks old",
        "--config run.yaml",
        "--output_path copy --include_path copy/reviews.yaml --tasks old/reviews.yaml",
    ],
)
def test_every_way_to_name_a_file_finds_it(monkeypatch, arguments):
    write("run.yaml", "tasks: [new/reviews_v2.yaml, old/reviews.yaml]")
    write("copy/reviews.yaml", TASK.format(name="reviews"))
    monkeypatch.setattr(sys, "argv", ["lm_eval", *arguments.split()])
    assert task_file({"task": "reviews", "metadata": {"config_source": "inline"}}) == Path("old/reviews.yaml")
    assert task_file({"task": "review"}) is None


def test_a_judged_task_takes_the_preset_beside_its_file(monkeypatch):
    example = ROOT / "examples/lm_eval/questions.yaml"
    path = write("mine/task.yaml", example.read_text("utf-8"))
    write("questions.jsonl", (example.parent / "questions.jsonl").read_text("utf-8"))
    write("mine/judge.yaml", "repeats: 2")
    write("judge.yaml", "repeats: 3")
    monkeypatch.setattr(sys, "argv", ["lm_eval", "--tasks", str(path)])
    config = load_yaml(path) | {"judge": {"model": MODEL, "preset": "judge.yaml"}}
    assert JudgedTask(config)._scoring.judge.settings.repeats == 2


@pytest.mark.parametrize("content", [None, "tasks: 3", "- a list", "a: [", "a: !tag b"])
def test_the_config_file_of_a_program_that_calls_lm_eval_is_no_error(monkeypatch, content):
    if content:
        write("base.yaml", content)
    monkeypatch.setattr(sys, "argv", ["train.py", "--config", "base.yaml"])
    assert task_file({"task": "reviews"}) is None


def test_two_files_with_one_task_name_are_refused(monkeypatch):
    write("copy/reviews.yaml", TASK.format(name="reviews"))
    monkeypatch.setattr(sys, "argv", ["lm_eval", "--tasks", "old/reviews.yaml,copy/reviews.yaml"])
    with pytest.raises(PolyjudgeError, match="Several files have the task name 'reviews'"):
        task_file({"task": "reviews"})
