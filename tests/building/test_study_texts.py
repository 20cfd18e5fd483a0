"""Which texts of a study get translated."""

import polyjudge
from polyjudge._building.study_texts import list_texts, rewrite_texts
from polyjudge._data.tasks.writer import task_rows
from polyjudge._records.example import TEXT_FIELDS, Example
from polyjudge._records.study import Study, ratings_table


def study_with_every_text():
    texts = {field.name: f"the {field.name}" for field in TEXT_FIELDS}
    example = Example(id="1", language="en", responses={"gpt": "the response"}, **texts)
    return Study((example,), {}, ratings_table(()))


def test_everything_covers_every_text_field_but_the_tool_calls():
    translated = rewrite_texts(study_with_every_text(), lambda key, text: text.upper(), "eu", everything=True)
    (example,) = translated.examples
    for field in TEXT_FIELDS:
        expected = "the tool_calls" if field.name == "tool_calls" else f"THE {field.name.upper()}"
        assert example.text(field.name) == expected


def test_otherwise_the_texts_that_reveal_the_answer_are_left():
    names = {key.name for key in list_texts(study_with_every_text(), everything=False)}
    assert {"input", "response gpt"} <= names
    assert not {"reference", "incorrect"} & names


def test_a_translated_task_keeps_each_systems_context_its_steps_and_the_alternatives():
    rows = [
        {"id": 1, "system": name, "input": "q", "context": f"for {name}", "response": name, "tool_calls": calls}
        | {"reference": ["x", "y"], "Ane": 5}
        for name, calls in (("a", "call: f()"), ("b", ""))
    ]
    study = polyjudge.load(rows, human="Ane", scale="1-5")
    translated = rewrite_texts(study, lambda key, text: text.upper(), "eu", everything=True)
    written = [row | {"Ane": row["quality_label"]} for row in task_rows(translated)]
    (example,) = polyjudge.load(written, human="Ane", scale="1-5").examples
    assert example.alternatives == ("X", "Y")
    assert example.system_texts == {"context": {"a": "FOR A", "b": "FOR B"}, "tool_calls": {"a": "call: f()", "b": ""}}
