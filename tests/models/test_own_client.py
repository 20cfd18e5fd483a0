"""An `openai-api` model is called without Inspect, and a llama.cpp server gets each document on one slot."""

import threading
import time
from collections import Counter

import pytest
from inspect_ai.model import get_model
from PIL import Image

import polyjudge
from polyjudge import Judge
from polyjudge._models.http_backend import _proxy_for
from server import between, completion
from support import MODEL, run, write

TOKEN = {"token": "4", "logprob": -0.1, "top_logprobs": [{"token": "4", "logprob": -0.1}]}


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"mode": "probability"},
        {"mode": "json", "temperature": None},
        {"temperature": 0.7, "top_p": 0.9, "seed": 5, "repeats": 2, "reasoning_effort": "low"},
    ],
    ids=str,
)
def test_the_request_and_the_verdict_are_those_of_inspects_provider(server, settings):
    Image.new("RGB", (4, 4)).save("black.png")
    server.reply = lambda prompt, body: completion("4", logprobs=[TOKEN])
    sent, verdicts = [], []
    for model in (MODEL, get_model(MODEL)):
        verdicts.append(Judge(model=model, **settings).score(response="a", images=["black.png"]))
        for body in server.requests:
            body.get("response_format", {}).get("json_schema", {}).pop("description", None)
        sent.append(sorted(server.requests, key=lambda body: body.get("seed", 0)))
        server.requests.clear()
    assert sent[0] == sent[1] and verdicts[0] == verdicts[1] and verdicts[0].value == 4


def test_a_proxy_is_used_and_a_login_in_netrc_is_not(server, monkeypatch):
    monkeypatch.setenv("NETRC", str(write("netrc", "default login someone password secret")))
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server.reply = lambda prompt, body: "[RESULT] 4"
    assert Judge(model=MODEL).score(response="a").value == 4
    assert _proxy_for("http://judge.example/v1") == "http://127.0.0.1:1"


@pytest.mark.slow
def test_rate_imports_neither_inspect_nor_openais_library(server):
    arguments = ("rate", "judge_starter_eu", "--model", MODEL, "--limit", 3, "-o", "study")
    imports = run("python", "-X", "importtime", "-m", "polyjudge", *arguments).stderr
    assert len(server.requests) == 3 and " inspect_ai" not in imports and "| openai" not in imports


@pytest.mark.parametrize("model", [MODEL, "ollama/judge"])
def test_llama_cpp_works_on_each_document_in_one_slot(server, monkeypatch, model):
    monkeypatch.setenv("OLLAMA_BASE_URL", server.url)  # a provider that goes through Inspect
    server.pages = {"/v1/models": {"data": [{"owned_by": "llamacpp"}]}, "/props": {"total_slots": 2}}
    running, seen, lock, both_ran = Counter(), [], threading.Lock(), threading.Event()

    def reply(prompt, body):
        document = between(prompt, "input")[0]
        with lock:
            running[document] += 1
            seen.append(sorted(running.elements()))
            if running.total() > 1:
                both_ran.set()
        both_ran.wait(10)
        time.sleep(0.02)
        with lock:
            running[document] -= 1
        return "[RESULT] 4"

    server.reply = reply
    rows = [{"id": name, "input": name * 1200, "system": n, "response": n} for name in "abc" for n in "wxyz"]
    study = polyjudge.rate(polyjudge.load(rows), Judge(model=model), criteria=["fluency", "coherence"])
    assert study.verdicts["value"].count() == 24
    assert max(map(len, seen)) == 2 and all(len(set(documents)) == len(documents) for documents in seen)
