import dataclasses
import functools
import gc
import importlib.metadata
import json
import logging
import os
import shutil
import sys
from types import SimpleNamespace

import anyio
import pytest

from polyjudge._cli import main
from server import Server
from support import KEY, QUICK_START

_installed_packages = functools.cache(importlib.metadata.packages_distributions)
_frozen_modules = 0
_DATA_DIR = os.environ.get("POLYJUDGE_DATA_DIR", "")
_basse_studies = {}


def pytest_configure():
    # The libraries hold millions of objects, and by default Python would scan them again and again.
    gc.set_threshold(50_000, 20, 20)


def pytest_runtest_setup():
    """Keeps newly imported libraries out of garbage collection, which the harnesses and trainers force at each run."""
    global _frozen_modules
    if len(sys.modules) > _frozen_modules + 100:
        _frozen_modules = len(sys.modules)
        gc.collect()
        gc.freeze()


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    """Each test runs in an empty folder, with a download cache and logs of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("POLYJUDGE_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("INSPECT_LOG_DIR", str(tmp_path / "logs"))
    monkeypatch.delenv("POLYJUDGE_PATH", raising=False)
    monkeypatch.setenv("PYTHONPATH", str(QUICK_START), prepend=os.pathsep)


@pytest.fixture(autouse=True)
def basse_read_once(monkeypatch):
    """Dozens of tests load BASSE, which takes seconds. Each gets a copy of the first reading."""
    from polyjudge._sources import load_task

    read = load_task.study_from_rows

    def read_once(spec, loaders, *, recorded):
        if not spec.task.endswith("_basse") or os.environ.get("POLYJUDGE_DATA_DIR") != _DATA_DIR:
            return read(spec, loaders, recorded=recorded)
        key = (spec.model_dump_json(), recorded)
        if key not in _basse_studies:
            _basse_studies[key] = read(spec, loaders, recorded=recorded)
        return dataclasses.replace(_basse_studies[key], ratings=_basse_studies[key].ratings.copy())

    monkeypatch.setattr(load_task, "study_from_rows", read_once)


@pytest.fixture
def quick_harnesses(monkeypatch):
    """Skips what takes most of a short run: both list the installed packages, and Inspect colours tracebacks."""
    from inspect_ai._util.rich import truncate_traceback

    monkeypatch.setattr("lm_eval.evaluator.add_env_info", lambda results: None)
    monkeypatch.setattr("inspect_ai._util.package.packages_distributions", _installed_packages)
    monkeypatch.setattr("inspect_ai._display.rich.display.tasks_results", lambda tasks: "")  # with display="none"
    monkeypatch.setattr("inspect_ai.log._log.format_traceback", lambda *error: (truncate_traceback(*error)[0], ""))


@pytest.fixture
def quick_local_models(monkeypatch, quick_harnesses):
    """Inspect's `hf` provider waits two seconds for a batch to fill, and looks for its reply once a second."""
    from inspect_ai.model._providers import hf

    drain_batches = hf._drain_batches
    monkeypatch.setattr(hf, "_drain_batches", lambda queue, timeout: drain_batches(queue, 0.05))
    monkeypatch.setattr(hf, "anyio", SimpleNamespace(**vars(anyio) | {"sleep": lambda seconds: anyio.sleep(0.02)}))


@pytest.fixture
def server(monkeypatch, quick_harnesses):
    from inspect_ai.model._model import _models

    _models.clear()  # Inspect remembers a model by name, with the address of the last test's server
    server = Server()
    monkeypatch.setenv("LOCAL_BASE_URL", server.url)
    monkeypatch.setenv("LOCAL_API_KEY", KEY)
    yield server
    server.close()


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs `polyjudge ...` in this process, and checks its exit code unless `code` is None."""
    log = logging.getLogger("polyjudge")

    def run(*args, code=0):
        monkeypatch.setattr(sys, "argv", ["polyjudge", *map(str, args)])
        capsys.readouterr()
        try:
            with pytest.raises(SystemExit) as stopped:
                main()
        finally:
            log.handlers, log.propagate = [], True
        out, err = capsys.readouterr()
        assert code in (None, stopped.value.code), out + err
        rows = json.loads(out) if "--json" in args and not code else None
        return SimpleNamespace(out=out, err=err, rows=rows, code=stopped.value.code)

    return run


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium. It ends with its module: while it runs, Playwright occupies this thread's event loop."""
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program and not os.environ.get("POLYJUDGE_NEEDS_BROWSER"):
        pytest.skip("install Chromium to test the pages")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def browser_context(browser):
    """A window for all tests of a module, since a new one costs far more than a new tab."""
    with browser.new_context() as context:
        yield context


@pytest.fixture
def page(browser_context):
    """A new tab. A script error, or a request that leaves this machine, fails the test."""
    with browser_context.new_page() as page:
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith(("file:", "data:", "http://127.0.0.1:")) or faults.append(r.url))
        yield page
        assert not faults


@pytest.fixture
def hosted(monkeypatch, quick_harnesses):
    """A server to which the calls of every provider go."""
    from inspect_ai.model._model import _models

    from providers import ProviderServer, environment

    _models.clear()
    server = ProviderServer()
    for name, value in environment(server).items():
        monkeypatch.setenv(name, value)
    yield server
    server.close()


@pytest.fixture
def paths(hosted, cli):
    from paths import Paths

    return Paths(hosted, cli)


@pytest.fixture
def short_pauses(monkeypatch):
    """Where a server names no wait, the pauses are short. test_pace.py has the real ones."""
    from polyjudge._models import pace, retrying

    monkeypatch.setattr(pace, "_FIRST_PAUSE", 0.002)
    monkeypatch.setattr(retrying, "_backoff", lambda failures: 0.01)
