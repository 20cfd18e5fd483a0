"""A limited server costs time, never verdicts. The clock is simulated, except where a real server is named."""

import threading
import time

import pytest

from paths import Paths
from polyjudge import PolyjudgeError
from providers import PROVIDERS
from server import Raw
from simulation import FewAtOnce, MinuteQuota, OneAtATime, Simulated, TokenBucket, busy, simulate
from support import MODEL, inspect_metrics, lm_eval_metrics, run_inspect, run_lm_eval

LIMITED = [
    *((TokenBucket, (rate, size, named)) for rate, size in ((2, 5), (0.5, 1), (1 / 6, 10)) for named in (True, False)),
    *((MinuteQuota, (quota, named)) for quota in (3, 10, 60) for named in (True, False)),
    *((FewAtOnce, (most, wait)) for most in (1, 4) for wait in (None, 1)),
]


@pytest.mark.parametrize(("kind", "limits"), LIMITED)
@pytest.mark.parametrize(("latency", "calls", "concurrency"), [(0.2, 40, 16), (3, 60, 100), (1, 300, 16)])
def test_nothing_is_lost_and_little_is_wasted(kind, limits, latency, calls, concurrency):
    server = kind(*limits, latency=latency)
    run = simulate(server, calls, concurrency=concurrency)
    assert run.lost == 0 and run.requests_per_verdict <= 1.5
    assert run.seconds < 1.5 * server.least_seconds(calls) + 20


class Refusing(Simulated):
    def __init__(self, refusal, **options):
        super().__init__(**options)
        self.refusal = refusal


def test_no_call_starts_before_the_wait_that_the_server_named():
    server = Refusing(lambda now: busy(8) if now < 0.02 else None)
    assert simulate(server, 10).lost == 0
    assert 8 < server.starts[1] < 8.1


def test_the_speed_returns_when_a_limit_ends():
    server = Refusing(lambda now: busy(1) if 5 < now < 20 else None)
    assert simulate(server, 1600).seconds < 1600 / 16 + 40


@pytest.mark.parametrize("status", [429, 529])
@pytest.mark.parametrize("seed", range(5))
def test_refusals_by_chance_never_stop_a_run(status, seed):
    server = Refusing(lambda now: busy(None, status) if server.random.random() < 0.3 else None, seed=seed)
    assert simulate(server, 200).lost == 0


def test_rpm_spaces_the_calls():
    server = MinuteQuota(10)
    run = simulate(server, 30, rpm=10)
    assert run.requests_per_verdict == 1 and server.starts[-1] == pytest.approx(29 * 6, abs=0.1)


@pytest.mark.parametrize(
    ("wait", "max_wait", "latest"), [(None, None, 300), (20, None, 300), (3600, None, 1), (5, 12, 12)]
)
def test_waiting_is_bounded_by_time_and_shown(caplog, wait, max_wait, latest):
    server = Refusing(lambda now: busy(wait))
    with pytest.raises(PolyjudgeError, match="takes no call within .* Too many requests") as error:
        simulate(server, 40, max_wait=max_wait)
    assert error.value.exit_code == 3 and server.starts[-1] <= latest and len(server.starts) < 20
    assert ("is busy. Waiting" in caplog.text) == (latest > 1)


def test_time_in_a_queue_is_no_timeout():
    run = simulate(OneAtATime(latency=60), 40)
    assert (run.lost, run.requests_per_verdict) == (0, 1)


def test_a_server_that_is_loading_its_model_is_waited_for():
    assert simulate(Refusing(lambda now: busy(None, 503) if now < 200 else None), 40).lost == 0


def test_a_slow_first_answer_is_waited_for():
    class Loading(Simulated):
        async def work(self):
            self.latency = 1 if self.deadlines._has_answered else 150
            await super().work()

    assert simulate(Loading(), 40).lost == 0


@pytest.mark.slow
@pytest.mark.parametrize("path", ["rate", "inspect", "lm_eval"])
def test_a_real_server_that_takes_four_calls_at_once(server, cli, path):
    places = threading.Semaphore(4)

    def reply(prompt, body):
        if not places.acquire(blocking=False):
            return Raw(429)
        time.sleep(0.2)
        places.release()
        return "[RESULT] 3"

    server.reply = reply
    task = "judge_starter_en"
    if path == "rate":
        rows = cli("rate", task, "--model", MODEL, "-o", "study", "--json").rows
        read = next(row["value"] for row in rows if row["statistic"] == "read")
    elif path == "inspect":
        read = inspect_metrics(run_inspect(f"polyjudge/{task}"))["read"]
    else:
        read = lm_eval_metrics(run_lm_eval(server, task), task)["read"]
    assert read == 1 and len(server.requests) <= 60


@pytest.mark.slow
@pytest.mark.parametrize("path", Paths.JUDGING)
def test_every_path_takes_rpm(hosted, paths, cli, monkeypatch, path):
    from polyjudge._models.pace import Pace

    gaps, make = [], Pace.__init__
    monkeypatch.setattr(
        Pace, "__init__", lambda pace, *args, **kwargs: make(pace, *args, **kwargs) or gaps.append(pace._least_gap)
    )
    if path == "rate":
        cli("rate", "four.yaml", "--model", PROVIDERS["compatible"].model, "-o", "study", "--rpm", 6000)
    else:
        assert not getattr(paths, path)(PROVIDERS["compatible"], rpm=6000).stop
    assert set(gaps) == {0.01}
