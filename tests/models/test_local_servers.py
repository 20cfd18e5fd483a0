"""Real Ollama and llama.cpp, with a real small model."""

import os
import shutil

import pandas as pd
import pytest
from lm_eval import simple_evaluate

import polyjudge
from polyjudge import Judge, PolyjudgeError
from real_servers import llama_cpp, ollama
from support import SMALL_MODEL, inspect_metrics, lm_eval_metrics, run_inspect, task_manager, write

HAS_SERVERS = shutil.which("ollama") and shutil.which("llama-server")
pytestmark = [
    pytest.mark.slow,
    pytest.mark.usefixtures("quick_harnesses"),
    pytest.mark.skipif(
        not HAS_SERVERS and not os.environ.get("POLYJUDGE_NEEDS_SERVERS"),
        reason="put ollama and llama-server on PATH to test them; docs/development.md says how",
    ),
]
TASK = "judge_starter_eu"
MODELS = {"ollama": "ollama/smol", "llama.cpp": "openai-api/llama/smol"}
SHORT = {"template": "short.jinja"}  # A whole prompt takes the model many seconds.


@pytest.fixture(scope="module")
def addresses(tmp_path_factory):
    folder = tmp_path_factory.mktemp("servers")
    with ollama(folder) as (ollama_url, gguf), llama_cpp(folder, gguf) as llama_url:
        yield {"ollama": ollama_url, "llama.cpp": llama_url}


@pytest.fixture(autouse=True)
def environment(addresses, monkeypatch):
    monkeypatch.setenv("OLLAMA_BASE_URL", addresses["ollama"])
    monkeypatch.setenv("LLAMA_BASE_URL", addresses["llama.cpp"])
    monkeypatch.setenv("LLAMA_API_KEY", "unused")
    write(SHORT["template"], "Rate this text: {{ response[:40] }}\n{{ ask }}")


def lm_eval(backend, arguments, settings, **options):
    results = simple_evaluate(
        backend, arguments, [TASK], task_manager=task_manager(settings=SHORT | settings), **options
    )
    ratings = [rating for sample in results["samples"][TASK] for rating in sample["read"]["ratings"]]
    return lm_eval_metrics(results, TASK), [rating for rating in ratings if "source" not in rating]


def chat(address, settings, **options):
    arguments = {"model": "smol", "base_url": f"{address}/chat/completions"}
    return lm_eval("local-chat-completions", arguments, settings, apply_chat_template=True, **options)


@pytest.mark.parametrize("name", MODELS)
def test_the_probability_mode_reads_every_verdict_in_both_harnesses(addresses, name):
    metrics, verdicts = chat(addresses[name], {"mode": "probability"}, limit=3)
    assert (len(verdicts), metrics["read"]) == (3, 1)
    assert len({verdict["value"] for verdict in verdicts}) == 3 and metrics["mass"] > 0.1
    log = run_inspect(f"polyjudge/{TASK}", model=MODELS[name], task_args=SHORT | {"mode": "probability"}, limit=2)
    assert inspect_metrics(log)["read"] == 1
    for verdict in polyjudge.load(log.location).verdicts.itertuples():
        (twin,) = [other for other in verdicts if other["example"] == verdict.example]
        assert verdict.value == pytest.approx(twin["value"], abs=0.05)


@pytest.mark.parametrize("name", MODELS)
def test_the_default_mode_gives_the_models_words_in_both_harnesses(addresses, name):
    _, (verdict,) = chat(addresses[name], {"max_tokens": 8}, limit=1)
    log = run_inspect(f"polyjudge/{TASK}", model=MODELS[name], task_args=SHORT | {"max_tokens": 8}, limit=1)
    assert polyjudge.load(log.location).verdicts["reply"].item().strip() == verdict["reply"].strip() != ""


@pytest.mark.parametrize("name", MODELS)
def test_a_prompt_beyond_the_window_is_too_long(name):
    study = polyjudge.load(pd.DataFrame({"id": ["short", "long"], "response": ["Kaixo", "Kaixo zer moduz " * 400]}))
    verdicts = polyjudge.rate(study, Judge(model=MODELS[name], mode="probability")).verdicts.set_index("example")
    assert verdicts["failure"].dropna().to_dict() == {"long": "too_long"}


def test_lm_evals_text_backends_work_with_llama_cpp_or_say_why_not(addresses):
    url = addresses["llama.cpp"]
    backends = {
        "gguf": {"base_url": url.removesuffix("/v1")},
        "local-completions": {"base_url": f"{url}/completions", "model": "smol", "tokenizer": SMALL_MODEL},
    }
    for backend, arguments in backends.items():
        _, (verdict,) = lm_eval(backend, arguments, {"max_tokens": 8}, limit=1)
        assert verdict["input_tokens"] > 40 and 0 < verdict["output_tokens"] <= 8
    with pytest.raises(PolyjudgeError, match="probabilities(.|\n)*local-chat-completions"):
        lm_eval("gguf", backends["gguf"], {"mode": "probability"}, limit=1)
    # The converted model splits a quotation mark from its space, unlike the tokenizer, so this prompt has none.
    plain = write("plain.jinja", "Rate this text: {{ response[:40] }}\n{{ ask.partition(' Write')[0] }}")
    options = {"settings": {"mode": "probability", "template": str(plain)}, "limit": 1}
    _, (continued,) = lm_eval("local-completions", backends["local-completions"], apply_chat_template=True, **options)
    assert continued["value"] == pytest.approx(chat(url, **options)[1][0]["value"], abs=0.05)
