"""Judge calls per second beside peers: 200 ms latency and 64 calls in flight, so at most 320.

The rate runs from the first request to the last reply, so no client pays for its start-up. With `--peers`, it
also installs and measures two other libraries.
"""

import statistics
import subprocess
import sys
import tempfile
import venv
from collections import defaultdict
from contextlib import chdir
from pathlib import Path

from clients import CONCURRENCY
from loopback import MODEL, server, take_traffic, write_items
from measuring import POLYJUDGE, report, timed

HERE = Path(__file__).resolve().parent
PEERS_ENVIRONMENT = HERE / ".venv-peers"
WITH_PEERS = "--peers" in sys.argv
ITEMS = "items.jsonl"
FEWER_ITEMS = "fewer.jsonl"  # for the clients that take a minute for the others
CALLS = {ITEMS: 1280, FEWER_ITEMS: 384}
ROUNDS = 3
LATENCY = 0.2
HIGHEST_RATE = CONCURRENCY / LATENCY
OFFLINE = {
    "OPENAI_API_KEY": "unused",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "DEEPEVAL_TELEMETRY_OPT_OUT": "1",
}


def install_peers() -> None:
    """Installs the other libraries into an environment of their own, if it does not exist."""
    if PEERS_ENVIRONMENT.exists():
        return
    venv.create(PEERS_ENVIRONMENT, with_pip=True)
    pip = PEERS_ENVIRONMENT / "bin/pip"
    subprocess.run([pip, "install", "-q", "prometheus-eval==0.1.20", "deepeval==4.3.1"], check=True)


def client_commands(output: str) -> dict[str, list[object]]:
    """Returns each client's command. `rate` needs a new output folder, or it would make no call."""
    rate_options = ["--model", MODEL, "--concurrency", CONCURRENCY, "-o", output]
    commands: dict[str, list[object]] = {"polyjudge rate": [POLYJUDGE, "rate", ITEMS, *rate_options]}
    commands["bare_aiohttp"] = [sys.executable, HERE / "clients.py", "bare_aiohttp", ITEMS]
    for name in ("polyjudge_scorer", "model_graded_qa"):
        commands[name] = [sys.executable, HERE / "clients.py", name, FEWER_ITEMS]
    if not WITH_PEERS:
        return commands
    for name in ("prometheus_eval", "deepeval"):
        commands[name] = [PEERS_ENVIRONMENT / "bin/python", HERE / "clients.py", name, ITEMS]
    return commands


def calls_per_second(command: list[object]) -> float:
    timed(command, OFFLINE)
    traffic = take_traffic()
    calls = CALLS[ITEMS if ITEMS in command else FEWER_ITEMS]
    assert traffic["calls"] == calls, (command, traffic)
    return calls / (traffic["last_reply"] - traffic["first_request"])


def measure_rounds() -> dict[str, list[float]]:
    """Returns each client's rate in each round."""
    rates_by_client = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, chdir(folder), server(LATENCY):
        for file, count in CALLS.items():
            write_items(file, count)
        for number in range(1, ROUNDS + 1):
            for name, command in client_commands(output=f"round-{number}").items():
                rate = calls_per_second(command)
                rates_by_client[name].append(rate)
                print(f"round {number}: {name} {rate:.0f}/s", file=sys.stderr)
    return rates_by_client


def main() -> None:
    if WITH_PEERS:
        install_peers()
    medians = {}
    for name, rates in measure_rounds().items():
        median = medians[name] = statistics.median(rates)
        spread = f"{min(rates):.0f} to {max(rates):.0f}"
        print(f"{name:18}{median:4.0f}/s ({spread}), {median / HIGHEST_RATE:.0%} of the limit")

    share = medians["polyjudge rate"] / medians["bare_aiohttp"]
    report(f"rate reaches 80% of a bare client ({share:.0%})", share >= 0.8)
    scorer_keeps_up = medians["polyjudge_scorer"] >= medians["model_graded_qa"]
    report("the scorer is no slower than model_graded_qa", scorer_keeps_up)


if __name__ == "__main__":
    main()
