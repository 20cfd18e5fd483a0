"""The Inspect examples run, and `inspect score` adds their scorers to a saved log."""

import pytest
from inspect_ai._cli.main import inspect
from inspect_ai.log import read_eval_log

from server import completion
from support import MODEL, ROOT, inspect_metrics, run_inspect

CALL = {"id": "1", "type": "function", "function": {"name": "delete", "arguments": '{"path": "clientes.db"}'}}
EXAMPLES = {
    "rag_eval.py": (
        ["criterion=groundedness,answer_relevance,context_relevance", "language=eu", "context_key=passages"],
        {"groundedness_mean": 4, "answer_relevance_mean": 4, "context_relevance_scored": 2},
    ),
    "agent_eval.py": (["criterion=task_completion", "language=es", "threshold=4"], {"mean": 1, "pass_rate": 0}),
}


def reply(prompt, body):
    if body["model"] == "judge":
        return "[RESULT] 1" if 'delete(path="clientes.db")' in prompt else "[RESULT] 4"
    if body.get("tools") and body["messages"][-1]["role"] == "user":
        return completion(None, "tool_calls", tool_calls=[CALL])
    return "Egina."


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_runs_and_inspect_score_sends_the_same_prompts(server, name):
    arguments, expected = EXAMPLES[name]
    server.reply = reply
    log = run_inspect(str(ROOT / "examples" / name), model="openai-api/local/writer", model_roles={"grader": MODEL})
    assert inspect_metrics(log).items() >= expected.items()
    live = sorted(prompt for prompt in server.prompts if "<response>" in prompt)
    server.requests.clear()

    options = [part for argument in (*arguments, "name=later") for part in ("-S", argument)]
    command = ["score", log.location, "--scorer", "polyjudge/judge", *options, "--action", "append", "--overwrite"]
    inspect.main([*command, "--display", "none"], standalone_mode=False)
    assert sorted(server.prompts) == live
    assert inspect_metrics(read_eval_log(log.location), "later").items() >= expected.items()


@pytest.mark.parametrize("name", [*EXAMPLES, "lm_eval/gsm8k_judged.yaml"])
def test_an_example_is_short(name):
    assert len((ROOT / "examples" / name).read_text("utf-8").splitlines()) < 30
