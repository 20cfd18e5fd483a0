"""The report in a browser. Most tests share one written report, and all share one browser."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

import polyjudge
from polyjudge._records.rating import Rating
from polyjudge._records.task_spec import Provenance
from polyjudge._workflows.report import write_report
from server import between
from support import MODEL

pytestmark = pytest.mark.slow

MARKUP = '</script><img src=x onerror="window.broken=1"><b>{{ 7*7 }}'
ARABIC = "هذا نص عربي، فيه كلمة API."
WORDS = np.array(["awful", "poor", "fair", "good", "superb"])
WARNING = f"its 3s are false {MARKUP}"


@pytest.fixture
def tab(browser):
    """An empty tab. A script error, or a request for anything outside the file, fails the test."""
    with browser.new_page(viewport={"width": 1140, "height": 700}) as page:
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request.url))
        yield page
        assert not faults


@pytest.fixture(scope="module")
def sheet():
    """Responses in two languages. `gpt` is better in Chinese, fails on twelve, and is far off on two."""
    random = np.random.default_rng(0)
    keys = [(n, language, system) for n in range(20) for language in ("ar", "zh") for system in ("s1", MARKUP)]
    table = pd.DataFrame(keys, columns=["item", "language", "system"]).assign(input=MARKUP + "\nMore." * 200)
    is_arabic = table["language"] == "ar"
    table["response"] = np.where(is_arabic, ARABIC, "这是中文。")
    table["Ane"] = random.integers(2, 5, 80)
    table["gpt"] = (table["Ane"] + is_arabic * random.integers(-1, 2, 80)).where(table["item"] > 2)
    table["old"] = random.integers(1, 6, 80)
    table.loc[76, ["Ane", "gpt"]] = 1, 5
    table.loc[77, ["Ane", "gpt"]] = 5, 2
    return table


def probe_ratings():
    """Yields `gpt`'s ratings under two probes in Arabic. Five long responses fail, and the first of a pair wins."""
    for number in range(3, 20):
        rating = Rating(str(number), "ar", "quality", "s1", rater="gpt", value=3)
        yield rating._replace(variant="rerun")
        doubled = rating._replace(variant="verbosity:doubled")
        yield doubled._replace(value=None, failure="too_long") if number < 8 else doubled
        pair = rating._replace(criterion="preference", opponent=MARKUP, value=1)
        yield pair._replace(variant="position:baseline")
        yield pair._replace(variant="position:rerun")
        yield pair._replace(variant="position:swapped", swapped=True, value=-1)


@pytest.fixture(scope="module")
def written_report(sheet, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    Image.new("RGB", (40, 30), "red").save(folder / "red.png")
    in_words = sheet.assign(image="red.png")
    for rater in ("Ane", "gpt", "old"):
        in_words[rater] = sheet[rater].map(dict(enumerate(WORDS, start=1)))
    in_words.to_csv(folder / "r.csv", index=False)
    study = polyjudge.load(folder / "r.csv", human=["Ane"], judge=["gpt", "old"], scale=",".join(WORDS))
    about = {"license": "MIT", "citation": "Made up", "labels": "human", "judge_warnings": {"old": WARNING}}
    study = replace(
        study,
        criteria={**study.criteria, "preference": polyjudge.Criterion(name="preference", kind="preference")},
        provenance=(Provenance(task="made_up", version=1, **about),),
    )
    write_report(study.with_ratings(probe_ratings()), ["r.csv"], folder / "report.html")
    return folder / "report.html"


@pytest.fixture
def page(tab, written_report):
    open_file(tab, written_report)
    return tab


def open_file(tab, path):
    tab.goto(Path(path).resolve().as_uri())
    expect(tab.locator("#count")).to_contain_text("items")


def section_ids(page):
    return page.eval_on_selector_all("section", "sections => sections.map(section => section.id)")


def test_the_languages_and_the_scorecard_come_first_and_every_section_is_reached(page):
    ids = section_ids(page)
    assert ids == ["languages", "scorecard", "details", "probes", "rankings", "failures", "explorer", "credits"]
    extremes = page.locator(".extremes").first
    expect(extremes).to_contain_text(re.compile(r"gpt agrees best with\s+people\s+in Chinese .*worst in Arabic"))
    expect(page.locator("#scorecard .lines").first).to_be_in_viewport()

    page.locator("#languages").get_by_role("link", name="1.00").first.click()
    for section in ("scorecard", "details", "rankings"):
        expect(page.locator(f"#{section} option:checked")).to_contain_text("Chinese")

    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for link, section in zip(page.locator("nav a").all(), ids, strict=True):
        expect(link).to_be_in_viewport(ratio=1)
        link.click()
        expect(page.locator(f"#{section} h2").first).to_be_in_viewport()


def test_the_explorer_filters_and_opens_an_item_with_its_ratings_first(page, sheet):
    steps = [
        (lambda: page.locator("[name=language]").select_option(label="Arabic"), "language == 'ar'"),
        (lambda: page.locator("[name=system]").select_option(MARKUP), "system != 's1'"),
        (lambda: page.locator("[name=outcome]").select_option(label="Read"), "gpt.notna()"),
        (lambda: page.locator("[name=low]").fill("2"), "gpt >= 2"),
        (lambda: page.locator("[name=high]").fill("3"), "gpt <= 3"),
        (lambda: page.locator("[name=gap]").fill("3"), "abs(gpt - Ane) >= 3"),
    ]
    for act, condition in steps:
        act()
        sheet = sheet.query(condition)
        expect(page.locator("#count")).to_contain_text(f"{len(sheet)} of 80")
    expect(page.locator("#rows td")).to_have_text(["19", "poor (2)", "superb (5)", "quality", MARKUP, "Arabic"])

    page.locator("#rows button").press("Enter")
    item = page.locator("dialog")
    expect(item.locator(".main")).to_have_text(["Anesuperb (5)", "gptpoor (2)"])
    expect(item.locator(".ratings")).to_be_in_viewport(ratio=1)
    expect(item.locator(".scrolling")).to_contain_text(MARKUP)
    expect(item.get_by_text(ARABIC)).to_have_css("direction", "rtl")
    expect(item.locator("img")).to_have_js_property("naturalWidth", 40)
    assert page.evaluate("window.broken") is None and page.locator("b").count() == 0
    page.keyboard.press("Escape")
    expect(page.locator("#rows button")).to_be_focused()


def test_a_failure_leads_to_its_items(page):
    page.locator("[name=judge]").select_option("old")
    page.locator("#failures").get_by_role("link", name="missing").click()
    expect(page.locator("#count")).to_have_text("12 of 80 items")
    expect(page.locator("#rows td:nth-child(2)")).to_have_text(["failed: missing"] * 12)


def test_paging_back_and_reload_keep_the_place(page):
    page.locator("#details select").select_option(label="Chinese: quality")
    page.locator("#rankings .view:visible summary").last.click()
    page.locator("[name=outcome]").select_option(label="Read")
    page.locator("#rows tr").last.scroll_into_view_if_needed()
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#rows tr").first).to_be_in_viewport()
    page.locator("#rows button").nth(3).click()
    expect(page.locator("dialog")).to_be_visible()
    text, height = page.locator("dialog").inner_text(), page.evaluate("scrollY")

    page.reload()
    expect(page.locator("dialog")).to_have_text(text, use_inner_text=True)
    page.go_back()
    expect(page.locator("dialog")).to_be_hidden()
    page.go_forward()
    page.get_by_role("button", name="Close").click()
    page.wait_for_function("() => history.state.item === null")

    page.reload()
    expect(page.locator("#page")).to_have_text("26 to 50")
    expect(page.locator("#count")).to_contain_text("68 of 80")
    expect(page.locator("dialog")).to_be_hidden()
    expect(page.locator("#details select")).to_have_value("zh/quality")
    expect(page.locator("#rankings .view:visible details").last).to_have_attribute("open", "")
    assert page.evaluate("scrollY") == pytest.approx(height, abs=2)


def test_probes_show_their_failures_and_the_favoured_side(page):
    probes = page.locator("#probes")
    expect(probes.locator("option")).to_have_text(["Arabic: quality"])
    flips = probes.locator("figure", has_text="Flip rate")
    expect(flips.locator("tr", has_text="verbosity: doubled")).to_contain_text("5 of 17 failed")
    expect(flips.locator("tr", has_text="position: swapped")).to_contain_text("1.00")
    expect(probes).to_contain_text("the judge favours the one shown first")
    expect(page.locator("#failures")).to_contain_text("under probes: too long")


def test_a_judge_with_a_warning_is_marked_wherever_it_is_named(page):
    unmarked = page.locator("xpath=//main//bdi[.='old'][not(following-sibling::*[1][@class='flag'])]")
    expect(unmarked.locator("..")).to_have_text([f"old: {WARNING}"])
    for section in ("languages", "scorecard", "details", "rankings"):
        expect(page.locator(f"#{section} .flag").first).to_have_attribute("title", WARNING)
    page.locator("[name=judge]").select_option(label="old ⚠")
    expect(page.locator("#head .flag")).to_have_attribute("title", WARNING)
    expect(page.locator("#judge-warning")).to_have_text(f"old: {WARNING}")
    page.locator("#rows button").first.click()
    expect(page.locator("dialog .warning")).to_have_text(f"old: {WARNING}")


def test_issues_filter_the_explorer(cli, tab, server):
    def reply(prompt, body):
        if "known issues" in prompt:
            item = int(re.search(r"item (\d+)", between(prompt, "note"))[1])
            divisor_by_issue = {1: 2, 2: 3}
            return str([issue for issue, divisor in divisor_by_issue.items() if item % divisor == 0])
        return f"This is item {between(prompt, 'response')} of twelve.\n[RESULT] 2"

    server.reply = reply
    pd.DataFrame({"id": range(12), "response": range(12)}).to_csv("r.csv", index=False)
    Path("issues.txt").write_text(f"Even\n{MARKUP}\n")
    cli("explain", "r.csv", "--model", MODEL, "--issues", "issues.txt", "-o", "s")
    cli("report", "s", "-o", "report.html")
    open_file(tab, "report.html")
    assert section_ids(tab) == ["scorecard", "details", "issues", "explorer", "credits"]
    tab.get_by_label(MARKUP).press("Space")
    expect(tab.locator("#issue-rows tr").last).to_contain_text("100% (4)33% (4)")
    tab.get_by_label("Even").check()
    for match, count in (("any", 8), ("all", 2), ("none", 4)):
        tab.locator("[name=match]").select_option(match)
        expect(tab.locator("#count")).to_contain_text(f"{count} of 12")
    tab.reload()
    expect(tab.locator("#count")).to_contain_text("4 of 12")
    tab.locator("#rows button").first.click()
    expect(tab.locator("dialog .text").first).to_contain_text("of twelve.")
