"""How long the report takes to open in Chromium: Basque BASSE's 27,000 verdicts, and ten copies."""

import shutil
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import pandas as pd
from playwright.sync_api import Browser, sync_playwright

import polyjudge
from measuring import report
from polyjudge._workflows.report import write_report


def copied(study: polyjudge.Study, copies: int) -> polyjudge.Study:
    """Returns a study with several copies of each example, under ids of their own."""
    examples = []
    ratings = []
    for number in range(copies):
        prefix = str(number)
        for example in study.examples:
            examples.append(example.model_copy(update={"id": prefix + example.id}))
        ratings.append(study.ratings.assign(example=prefix + study.ratings["example"]))
    return replace(study, examples=tuple(examples), ratings=pd.concat(ratings, ignore_index=True))


def seconds_to_open(study: polyjudge.Study, path: Path, browser: Browser) -> float:
    """Writes the study's report, opens it until the list of items shows, and prints the figures."""
    start = time.perf_counter()
    write_report(study, ["basse"], path)
    writing = time.perf_counter() - start

    page = browser.new_page()
    start = time.perf_counter()
    page.goto(path.as_uri())
    page.wait_for_selector("#rows tr")
    opening = time.perf_counter() - start

    megabytes = path.stat().st_size / 1e6
    figures = f"written in {writing:.0f} s, {megabytes:.0f} MB, open in {opening:.1f} s"
    print(f"{len(study.verdicts):,} verdicts: {figures}")
    return opening


def main() -> None:
    basse = polyjudge.load("judge_meta_eu_basse")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        path = Path(folder, "report.html")
        report("it opens in under 3 seconds", seconds_to_open(copied(basse, 1), path, browser) < 3)
        seconds_to_open(copied(basse, 10), path, browser)


if __name__ == "__main__":
    main()
