"""How many prompt tokens a real llama.cpp server computes: `llama_slots.py MODEL.gguf [SUMMARIES]`.

`rate` judges summaries of four Basque BASSE articles, once as it does and once with its prompts sent to any free
slot. Only the counts matter, so the smallest model will do.
"""

import json
import re
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from unittest import mock

import polyjudge
from measuring import report
from polyjudge._models.local_servers import LocalServer

SLOTS = 4
ARTICLES = 4
WINDOW = 4096


@contextmanager
def llama_server(gguf: str) -> Iterator[str]:
    """Starts a server with empty slots, and gives its address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    arguments = f"--host 127.0.0.1 --port {port} --parallel {SLOTS} --ctx-size {SLOTS * WINDOW} --metrics".split()
    with subprocess.Popen(["llama-server", "-m", gguf, *arguments], stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with suppress(OSError):
                    json.load(urllib.request.urlopen(f"http://127.0.0.1:{port}/health"))
                    break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def chosen_summaries(per_article: int) -> polyjudge.Study:
    study = polyjudge.load("judge_meta_eu_basse")
    shortest = sorted(study.examples, key=lambda example: len(example.input))[:ARTICLES]
    examples = [
        example.model_copy(update={"responses": dict(list(example.responses.items())[:per_article])})
        for example in shortest
    ]
    return replace(study, examples=tuple(examples), ratings=study.ratings.iloc[:0])


def reused_share(name: str, gguf: str, study: polyjudge.Study) -> float:
    with llama_server(gguf) as root:
        judge = polyjudge.Judge(model="openai-api/local/judge", mode="probability", max_tokens=2)
        arguments = {"base_url": f"{root}/v1", "api_key": "unused"}
        verdicts = polyjudge.rate(study, judge, model_args=arguments, timeout=3600, progress=False).verdicts
        metrics = urllib.request.urlopen(f"{root}/metrics").read().decode()
    computed = float(re.findall(r"^llamacpp:prompt_tokens_total (\S+)", metrics, re.MULTILINE)[0])
    sent = verdicts["input_tokens"].sum()
    print(f"{name}: {len(verdicts)} prompts, {sent:,} tokens sent, {computed:,.0f} computed")
    return 1 - computed / sent


def main(gguf: str, per_article: str = "5") -> None:
    study = chosen_summaries(int(per_article))
    with mock.patch.object(LocalServer, "slots", mock.AsyncMock(return_value=None)):
        unrouted = reused_share("to any free slot", gguf, study)
    routed = reused_share("an article to a slot", gguf, study)
    report(f"the server reuses more: {routed:.1%} of the tokens, against {unrouted:.1%}", routed > unrouted)


if __name__ == "__main__":
    main(*sys.argv[1:])
