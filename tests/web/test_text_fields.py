"""The pages and `explain` go by the list of an example's text fields, and name none themselves."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

import polyjudge
from polyjudge._catalog.judges import resolve_judge
from polyjudge._judging.plan import Question
from polyjudge._records.example import TEXT_FIELDS, TextField
from polyjudge._web.annotation.question_view import question_json
from support import MODEL, write

# An entry that the code has never heard of. Any attribute of an example can stand in for its text.
NEW_FIELD = TextField(name="group", title="Retrieved passages", description="")


@pytest.fixture
def sheet():
    rows = [
        {"id": n, "input": "Question", "response": "Answer", "reference": "Truth", "group": "Passage"}
        | {"Ane": 5, "gpt": n}
        for n in (1, 2, 5)
    ]
    write("r.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    return "r.jsonl", "--human", "Ane", "--judge", "gpt"


@pytest.mark.slow
def test_a_page_shows_a_new_text_and_puts_answers_after_the_response(cli, page, sheet, monkeypatch):
    monkeypatch.setattr("polyjudge._web.example_texts.TEXT_FIELDS", (*TEXT_FIELDS, NEW_FIELD))
    cli("report", *sheet, "-o", "report.html")
    page.goto(Path("report.html").resolve().as_uri())
    page.locator("#rows button").first.click()
    texts = page.locator("dialog .text")
    expect(texts).to_have_text(["Question", "Passage", "Answer", "Truth"])
    titles = page.locator("dialog h3").all_inner_texts()
    assert titles[:4] == ["Input", "Retrieved passages", "Response", "Reference"]


def test_explain_shows_a_new_text_but_no_answer(cli, server, sheet, monkeypatch):
    monkeypatch.setattr("polyjudge._workflows.explain_cases.TEXT_FIELDS", (*TEXT_FIELDS, NEW_FIELD))
    server.reply = lambda prompt, body: "[1]"
    issues = write("issues.txt", "too strict")
    cli("explain", *sheet, "--disagreements", "--issues", issues, "--model", MODEL, "-o", "s")
    prompt = server.prompts[0]
    assert "</input>\n<group>\nPassage\n</group>\n<response>" in prompt
    assert "Truth" not in prompt


@pytest.mark.slow
def test_the_report_and_the_rating_page_show_each_systems_own_texts(cli, page):
    rows = [
        {"id": 1, "system": name, "input": "Q", "context": [f"for {name}", "<b>"], "response": name}
        | {"tool_calls": calls, "reference": ["x", "y"], "Ane": 5, "gpt": 4}
        for name, calls in (("a", "call: f()"), ("b", ""))
    ]
    study = polyjudge.load(rows, human="Ane", judge="gpt", scale="1-5")
    page.goto(polyjudge.report(study).resolve().as_uri())
    page.locator("#rows button").last.click()
    alternatives = "Any one of these is enough:\n- x\n- y"
    expect(page.locator("dialog .text")).to_have_text(["Q", "for b\n\n<b>", "b", alternatives])

    question = Question(study.examples[0], study.criteria["quality"], "a")
    texts = question_json(question, resolve_judge(polyjudge.Judge()))["texts"]
    assert (texts["context"], texts["tool_calls"]) == ("for a\n\n<b>", "call: f()")
