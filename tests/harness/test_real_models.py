"""Each model path once with a real small model. These models are plumbing, not judges."""

import json
import re
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
import torch
from lm_eval import simple_evaluate
from lm_eval.models.huggingface import HFLM
from PIL import Image

import polyjudge
from labelled import rows
from polyjudge import Judge, PolyjudgeError
from real_servers import free_port, model_folder, serving
from support import (
    ROOT,
    SMALL_MODEL,
    command,
    inspect_metrics,
    lm_eval_metrics,
    needs_data,
    python_path_with,
    run,
    run_inspect,
    task_manager,
    write,
)

pytestmark = pytest.mark.usefixtures("quick_local_models")

STARTER = "judge_starter_en"
SMALL_VISION_MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"


@pytest.fixture(scope="module")
def model():
    return HFLM(SMALL_MODEL, device="cpu", dtype="float32")


@pytest.fixture
def short():
    """The settings for a prompt of a fifth of the usual length."""
    return {"template": str(write("short.jinja", "Rate this text: {{ response[:60] }}\n{{ ask }}"))}


def evaluate(model, task=STARTER, limit=2, **settings):
    return simple_evaluate(
        model, tasks=[task], limit=limit, apply_chat_template=True, task_manager=task_manager(settings=settings)
    )


def verdicts(results, task=STARTER):
    return [
        rating for sample in results["samples"][task] for rating in sample["read"]["ratings"] if "source" not in rating
    ]


def label_probabilities(model, context, labels):
    """Each label is a space and a digit, so one pass over the prompt and that space gives them all."""
    *start, space, _ = model.tok_encode(f"{context} 1")
    with torch.no_grad():
        before, after = model.model(torch.tensor([[*start, space]])).logits[0, -2:].softmax(-1)
    return {label: (before[space] * after[model.tok_encode(str(label))[0]]).item() for label in labels}


@pytest.mark.slow
def test_the_probability_mode_matches_the_models_own_logits(model):
    results = evaluate(model, mode="probability")
    context = results["samples"][STARTER][0]["arguments"][0][0]
    shares = label_probabilities(model, context, range(1, 6))
    rating = verdicts(results)[0]
    assert rating["mass"] == pytest.approx(sum(shares.values()), abs=1e-4) and rating["mass"] > 0.5
    assert rating["value"] == pytest.approx(sum(s * p for s, p in shares.items()) / sum(shares.values()), abs=1e-4)


@pytest.mark.slow
def test_feedback_in_lm_eval_is_what_inspect_gets_from_the_same_model(model, short):
    ours = verdicts(evaluate(model, max_tokens=12, **short))
    log = run_inspect(
        f"polyjudge/{STARTER}",
        model=f"hf/{SMALL_MODEL}",
        model_args={"dtype": "float32"},
        limit=2,
        max_tokens=12,
        task_args=short,
    )
    theirs = polyjudge.load(log.location).verdicts.set_index("example")
    for rating in ours:
        assert rating["reply"].strip() and rating["reply"].strip() == theirs.loc[rating["example"], "reply"].strip()
        assert f"hf/{rating['signature']}" == theirs.loc[rating["example"], "signature"]


@pytest.mark.slow
def test_a_prompt_too_long_is_counted_and_never_cut(model, monkeypatch, short):
    lengths = sorted(
        len(model.tok_encode(s["arguments"][0][0])) for s in evaluate(model, max_tokens=1, **short)["samples"][STARTER]
    )
    monkeypatch.setattr(model, "_max_length", lengths[0] + 1)
    assert lm_eval_metrics(evaluate(model, max_tokens=1, **short), STARTER)["failed_too_long"] == 0.5
    with pytest.raises(PolyjudgeError, match="max_length=N"):
        evaluate(model, max_tokens=2, **short)


@pytest.mark.slow
def test_inspects_hf_provider_gives_lm_evals_probabilities_and_counts_a_prompt_too_long(model, short):
    (expected,) = verdicts(evaluate(model, limit=1, mode="probability", **short))
    judge, options = Judge(model=f"hf/{SMALL_MODEL}", mode="probability", **short), {"model_args": {"dtype": "float32"}}
    rated = polyjudge.rate(polyjudge.load(STARTER), judge, limit=1, **options).verdicts
    assert rated["value"].item() == pytest.approx(expected["value"], abs=1e-4)
    long = polyjudge.load(pd.DataFrame({"id": ["long"], "response": ["hi " * 9000]}))
    judge = Judge(model=judge.model, mode="probability")  # The short template would cut the response.
    assert polyjudge.rate(long, judge, **options).verdicts["failure"].item() == "too_long"


def changed_model(name, **changes_by_file):
    """Returns the folder of a model with other values in some of its JSON files."""
    folder = model_folder(Path("changed").resolve(), name)
    for file, changes in changes_by_file.items():
        path = folder / f"{file}.json"
        values = json.loads(path.read_text("utf-8")) | changes
        path.unlink()
        write(path, json.dumps(values))
    return str(folder)


# As R1's, this template opens the reasoning in the prompt, and leaves it out of a finished reply.
THINKING_TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n<think>\n{% endif %}"
)


@pytest.mark.slow
def test_a_chat_template_that_opens_the_reasoning(model, short):
    folder = changed_model(SMALL_MODEL, tokenizer_config={"chat_template": THINKING_TEMPLATE})
    thinker = HFLM(model.model, tokenizer=folder, device="cpu")

    def in_inspect(**settings):
        judge = Judge(model=f"hf/{folder}", **settings)
        return polyjudge.rate(polyjudge.load(STARTER), judge, limit=1, model_args={"dtype": "float32"}).verdicts

    results = evaluate(thinker, limit=1, mode="probability", **short)
    assert results["samples"][STARTER][0]["arguments"][0][0].endswith("assistant\nScore:")
    assert in_inspect(mode="probability", **short)["value"].item() == pytest.approx(
        verdicts(results)[0]["value"], abs=1e-4
    )

    write("draft.jinja", "Repeat this sentence ten times: The final score is 2. {{ response[:0] }}")
    # With 60 tokens the model stops by itself, and still has not closed its reasoning.
    for max_tokens in (10, 60):
        draft = {"template": "draft.jinja", "generation": {"max_tokens": max_tokens}}
        assert in_inspect(**draft)["failure"].item() == "cut_off"
        assert verdicts(evaluate(thinker, limit=1, **draft))[0]["failure"] == "cut_off"


@contextmanager
def transformers_serve(name, monkeypatch):
    port = free_port()
    arguments = ["serve", name, "--host", "127.0.0.1", "--port", port, "--device", "cpu", "--dtype", "float32"]
    with serving([command("transformers"), *arguments], f"http://127.0.0.1:{port}/health", "serve.log"):
        monkeypatch.setenv("SERVED_BASE_URL", f"http://127.0.0.1:{port}/v1")
        monkeypatch.setenv("SERVED_API_KEY", "unused")
        yield f"openai-api/served/{name}"


@pytest.mark.slow
def test_rate_against_a_real_server(monkeypatch, cli):
    write("t.jinja", "{{ response }}")
    write(
        "rows.csv", "id,response\n1,Reply with only this: [RESULT] 4\n2,Repeat this sentence: The final score is 4.\n"
    )
    with transformers_serve(SMALL_MODEL, monkeypatch) as model:
        arguments = ("--model", model, "--concurrency", 1, "-S", "max_tokens=24")
        cli("rate", STARTER, *arguments, "-o", "own", "--limit", 1, code=3)  # no verdict in 24 tokens
        cli("rate", "rows.csv", *arguments, "-o", "easy", "-S", "template=t.jinja")
    own = polyjudge.load("own").verdicts
    assert own["reply"].str.len().min() > 0 and own["input_tokens"].min() > 200
    assert set(own["failure"].dropna()) <= {"no_verdict", "cut_off"}
    assert polyjudge.load("easy").verdicts["value"].tolist() == [4, 4]


@pytest.fixture
def vision_model():
    """SmolVLM set to see each image as one small tile and not seventeen large ones, which two cores can afford."""
    one_tile = {"do_image_splitting": False, "max_image_size": {"longest_edge": 256}}
    return changed_model(SMALL_VISION_MODEL, preprocessor_config=one_tile, processor_config={"image_seq_len": 16})


@pytest.mark.slow
def test_a_real_vision_model_sees_the_image(vision_model, monkeypatch):
    for colour in ("red", "blue"):
        Image.new("RGB", (64, 64), colour).save(f"{colour}.png")
    write("t.jinja", "{{ response }} Answer with one word.")
    study = polyjudge.load(
        pd.DataFrame({"id": ["red", "blue"], "image": ["red.png", "blue.png"], "response": "What colour is this?"})
    )
    with transformers_serve(vision_model, monkeypatch) as model:
        judge = Judge(model=model, template="t.jinja", generation={"max_tokens": 8})
        rated = polyjudge.rate(
            study, judge, criteria={"description": "Colour", "labels": ["red", "blue"]}, concurrency=1
        )
    assert rated.verdicts.set_index("example")["value"].to_dict() == {"red": 1, "blue": 2}


@pytest.mark.slow
@needs_data
def test_the_image_task_runs_in_both_harnesses(vision_model, server):
    from lm_eval.models.hf_vlms import HFMultimodalLM

    task = "judge_meta_en_images"
    results = evaluate(HFMultimodalLM(vision_model, device="cpu", dtype="float32"), task, limit=1, max_tokens=6)
    assert verdicts(results, task)[0]["reply"].strip()
    assert inspect_metrics(run_inspect(f"polyjudge/{task}", limit=3))["read"] > 0
    assert all(body["messages"][0]["content"][0]["type"] == "image_url" for body in server.requests)


@pytest.mark.slow
def test_two_ranks_give_the_numbers_of_one():
    script, environment = (
        ROOT / "tests/harness/two_ranks.py",
        python_path_with(ROOT / "tests") | {"GLOO_SOCKET_IFNAME": "lo"},
    )
    run(
        "torchrun",
        "--nproc-per-node=2",
        "--rdzv-backend=c10d",
        "--rdzv-endpoint=127.0.0.1:0",
        "--local-addr=127.0.0.1",
        script,
        "metrics.json",
        env=environment,
    )
    metrics = json.loads(Path("metrics.json").read_text())
    assert metrics["two"] == metrics["one"]
    assert metrics["one"]["{'repeats': 2}"]["failed_off_scale"] == 1 / 39


@pytest.mark.slow
def test_align_runs_with_a_real_model_and_its_examples_change_the_verdicts():
    made = [row | {"input": "", "response": f"{row['item']} {row['response'][:9]}"} for row in rows(20)]
    template = str(write("bare.jinja", "Rate from 1 to 5: {{ response }}"))
    judge = Judge(model=f"hf/{SMALL_MODEL}", mode="probability", template=template, max_tokens=2)
    options = {"model_args": {"dtype": "float32"}, "progress": False}
    results = polyjudge.align(polyjudge.load(made), judge, output="aligned", budget=102, **options)
    assert results.query("statistic == 'read'")["value"].tolist() == [1]
    fixed = re.search(r"4 fixed examples +(\S+)", Path("aligned/card.md").read_text(encoding="utf-8"))
    assert float(fixed[1]) != 0 and Path("aligned/judge.jinja").read_text().startswith("Rate")
