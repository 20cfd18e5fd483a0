"""The keys with which a task file reshapes its rows."""

import json
import random
from pathlib import Path

import pytest

import polyjudge
from polyjudge import PolyjudgeError
from polyjudge._data.tasks.spans import marked_shares
from support import write

COLUMNS = "{id: id, response: text}"


def load(keys, *, columns=COLUMNS, criterion="column: score, low: 0, high: 100", source="{path: rows.csv}"):
    head = 'task: mine\nclass: !function polyjudge.for_lm_eval.Task\nlanguage: "gl"\n'
    about = "about: {license: CC0-1.0, citation: Made up, labels: designed}"
    body = f"source: {source}\ncolumns: {columns}\ncriteria: {{fluency: {{{criterion}}}}}\n{about}\n{keys}\n"
    return polyjudge.load(write("task.yaml", head + body))


def scores(study):
    texts = {example.id: example.responses for example in study.examples}
    return [(texts[row.example][row.system], row.value) for row in study.labels.itertuples()]


@pytest.mark.parametrize(
    ("condition", "kept"),
    [
        ("{lang: GL}", "a"),
        ("{lang: [gl, es]}", "ab"),
        ("{lang: {not: gl}}", "bc"),
        ('{lang: ""}', "c"),
        ("{lang: {contains: S}}", "b"),
        ("{lang: {lacks: s}, ok: true}", "a"),
        ("{score: 2}", "b"),
        ('{id: "007"}', "a"),
    ],
)
def test_where(condition, kept):
    write("rows.csv", "id,text,score,lang,ok\n007,a,1,gl,True\n7,b,2.0,es,true\n8,c,3,,False\n")
    assert "".join(text for text, _ in scores(load(f"where: {condition}"))) == kept


def test_a_criterion_counts_only_the_rows_that_meet_its_condition():
    write("rows.csv", "id,text,score,asked\n1,a,1,1\n2,b,2,0\n")
    assert scores(load("", criterion="column: score, low: 0, high: 5, where: {asked: 1}")) == [("a", 1)]


def test_aligned_lines_may_hold_any_character_and_must_be_equally_many():
    write("text.txt", '"a", b\tc\u2028d\r\n\r\ne\r\n', "utf-8-sig")
    write("z.txt", "-7.5\n0.25\n1e-3")
    keys = {
        "source": "{loader: lines, files: {text: text.txt, z: z.txt}}",
        "columns": "{response: text}",
        "criterion": "column: z, kind: interval, low: 0, high: 100, fixed_scale: false",
    }
    assert scores(load("", **keys)) == [('"a", b\tc\u2028d', -7.5), ("", 0.25), ("e", 0.001)]
    write("z.txt", "-7.5\n0.25\n1e-3\n\n \n")
    assert len(scores(load("", **keys))) == 3
    write("z.txt", "score\n1\n2\n3\n")
    with pytest.raises(PolyjudgeError, match="task.yaml:4: source.files: .*text has 3, z has 4"):
        load("", **keys)


def test_a_table_without_a_header():
    write("rows.tsv", "1\ta, b\t5\n2\tc\t6\n")
    assert scores(load("", source="{path: rows.tsv, header: [id, text, score]}")) == [("a, b", 5), ("c", 6)]


def test_a_list_of_raters_in_one_field():
    votes = [{"who": "x", "score": 1}, {"who": "y", "score": 2}]
    write("rows.jsonl", json.dumps({"id": 1, "text": "a", "votes": votes}))
    study = load(
        "prepare: [each: votes]",
        source="{path: rows.jsonl}",
        columns="{id: id, response: text, rater: votes.who}",
        criterion="column: votes.score, low: 1, high: 5",
    )
    assert study.labels[["rater", "value"]].to_numpy().tolist() == [["x", 1], ["y", 2]]


def test_scores_find_their_texts_by_position_and_column():
    write("rows.csv", "doc,turn,model,score\nd,1,mt_x,1\nd,1,mt_x,2\nd,0,mt_y,3\ne,0,mt_x,4\n")
    write("texts.csv", "doc,mt_x,mt_y\nd,dx0,dy0\ne,ex0,ey0\nd,dx1,dy1\n")
    keys = """
tables: {texts: {path: texts.csv}}
prepare:
  - keep_last: [doc, turn, model]
  - join:
      table: texts
      prepare:
        - number: {into: turn, within: doc, start: 0}
        - stack: {columns: mt_*, name: model, value: text}
      keys: [doc, turn, model]
  - add: {id: "{doc}-{turn}"}
  - extract: {column: model, pattern: "mt_(?P<system>.+)"}
"""
    study = load(keys, columns="{id: id, response: text, system: system}")
    assert scores(study) == [("dx1", 2), ("dy0", 3), ("ex0", 4)]
    assert study.labels[["example", "system"]].to_numpy().tolist() == [["d-1", "x"], ["d-0", "y"], ["e-0", "x"]]


def test_errors_in_rows_of_their_own_add_up_to_a_penalty_that_is_reversed():
    write("mqm.score", "id\ttext\tseverity\n1\t<v>a</v> b\tMajor\n2\tc\tNo-error\n1\ta <v>b</v>\tminor\n")
    keys = """
prepare:
  - replace: {column: text, pattern: "</?v>"}
  - sum: {by: id, column: severity, weights: {Major: 5, Minor: 1, No-error: 0}, into: penalty}
"""
    criterion = "column: penalty, kind: interval, low: 0, high: 100, reverse: true"
    options = {"source": "{path: mqm.score, format: tsv}"}
    assert scores(load(keys, criterion=criterion, **options)) == [("a b", 94), ("c", 100)]
    assert scores(load(keys, criterion=f"{criterion}, fixed_scale: false", **options)) == [("a b", -6), ("c", 0)]


def test_a_new_column_replaces_one_that_differs_only_in_case():
    write("rows.csv", "id,text,score,r1,r2\n1,a,9,3,4\n")
    keys = "prepare: [stack: {columns: r*, name: who, value: Score}]"
    assert scores(load(keys, columns="{id: id, response: text, rater: who}")) == [("a", 3), ("a", 4)]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("keep_last: key", "key is empty"),
        ("sum: {by: key, column: score, into: total}", "key is empty"),
        ("join: {table: same, keys: key, take: text}", "no row of 'same' has key ''"),
        ("each: answer.text", "would replace the column 'text'"),
    ],
)
def test_no_step_merges_empty_keys_or_overwrites_a_text(step, message):
    write("rows.jsonl", json.dumps({"id": 1, "key": None, "text": "a", "score": 1, "answer": {"text": ["b"]}}))
    with pytest.raises(PolyjudgeError, match=message):
        load(f"tables: {{same: {{path: rows.jsonl}}}}\nprepare: [{step}]", source="{path: rows.jsonl}")


def test_check_warns_of_rows_in_another_language(cli):
    write("rows.csv", "id,text,score,language\n1,a,1,Galician\n2,b,2,fr\n")
    load("")
    assert "'language' also names fr" in cli("check", "task.yaml").err
    load("where: {language: galician}")
    assert "also names" not in cli("check", "task.yaml").err


def test_append_and_unmatched_rows():
    write("rows.csv", "id,score\n1,1\n")
    write("more.csv", "id,score\n2,2\n3,3\n")
    write("texts.csv", "key,text\n2.0,b\n1,a\n1,a\n")
    tables = "tables: {more: {path: more.csv}, texts: {path: texts.csv}}\n"
    steps = "prepare: [append: {table: more}, join: {table: texts, keys: {id: key}, unmatched: drop}]"
    assert scores(load(tables + steps)) == [("a", 1), ("b", 2)]


@pytest.mark.parametrize(
    ("texts", "step", "message"),
    [
        ("id,text\n1,a\n1,b\n2,c\n", "join: {table: t, keys: id}", "row 2 and .*row 3 differ, but both have id '1'"),
        ("id,text\n1,a\n", "join: {table: t, keys: id}", "row 3: no row of 't' has id '2'.*unmatched: drop"),
        ("id,text\n5,a\n", "join: {table: t, keys: id, unmatched: drop}", "has the keys of any row"),
        ("id,text,lang\n1,a,eu\n2,b,es\n", "join: {table: t, keys: id}", "same keys, but differ in 'lang'"),
        ("id,text\n1,a\n", "join: {table: texts, keys: id}", "no 'texts' under the key `tables`"),
        ("", "join: {table: t, keys: id}", "t.csv is empty"),
        ("", "where: {lnag: gl}", r"task.yaml:9: prepare.0.where: there is no column 'lnag'.*'lang'"),
        ("", "where: {lang: glg}", "no row is left. 'lang' holds gl, es"),
        ("", "add: {text: '{txt}'}", "no column 'txt'"),
        ("", "each: lang", "no JSON list"),
        ("", "extract: {column: lang, pattern: g.}", "row 3: the pattern does not fit"),
        ("", "extract: {column: lang, pattern: (}", "no regular expression"),
        ("", "{each: a, remove: b}", "exactly one key"),
        ("", "jion: {}", "unknown key.*'join'"),
    ],
)
def test_a_step_that_does_not_fit_says_where_and_why(texts, step, message):
    write("rows.csv", "id,score,lang\n1,1,gl\n2,2,es\n")
    write("t.csv", texts)
    with pytest.raises(PolyjudgeError, match=message):
        load(f"tables: {{t: {{path: t.csv}}}}\nprepare: [{step}]")


def test_an_error_in_a_table_points_at_that_table():
    write("rows.csv", "id,score\n1,1\n")
    with pytest.raises(PolyjudgeError, match="task.yaml:8: tables.t.path: .*does not exist"):
        load("tables: {t: {path: t.csv}}\nprepare: [join: {table: t, keys: id}]")


def test_the_marked_share_is_that_of_a_mask_in_every_form():
    rng = random.Random(1)
    for _ in range(200):
        text = "".join(rng.choices("añ語 ", k=rng.randint(1, 12)))
        spans = [sorted(rng.choices(range(len(text) + 1), k=2)) for _ in range(rng.randint(0, 3))]
        expected = 100 * sum(any(a <= at < b for a, b in spans) for at in range(len(text))) / len(text)
        quoted = [{"start": a, "text": text[a:b]} for a, b in spans]
        assert marked_shares(json.dumps(spans), text) == marked_shares(quoted, text) == expected
        assert marked_shares({"x": spans, "y": [], "z": None}, text) == {"x": expected, "y": 0, "z": None}
        assert marked_shares([[], quoted], text) == [0, expected]


@pytest.mark.parametrize(
    ("spans", "message"),
    [
        ([[0, 5]], "outside its text"),
        ([{"start": 0, "text": "b"}], "quotes 'b'"),
        ("0-2", "no list"),
        ([0, 2], "no list"),
    ],
)
def test_spans_that_do_not_fit_are_refused(spans, message):
    with pytest.raises(ValueError, match=message):
        marked_shares(spans, "abc")


def test_one_field_of_an_included_about_can_be_changed_and_a_whole_one_replaces_it():
    write("rows.csv", "id,text,score\n1,a,1\n")
    (source,) = load("about.thin: true").provenance
    assert source.thin and source.license == "CC0-1.0"
    Path("task.yaml").rename("base")
    write("other.yaml", "include: base\nabout: {license: MIT, citation: Other, labels: designed}")
    assert not polyjudge.load("other.yaml").provenance[0].thin
