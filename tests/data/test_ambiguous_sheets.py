"""Files that could be read in two ways. Each gives the right value, or a stop that names what settles it."""

import random
import re
import statistics
import zipfile
from pathlib import Path

import openpyxl
import pytest

import polyjudge
from polyjudge import PolyjudgeError
from polyjudge._data.sheets.ranking_table import read_ranking
from polyjudge._records.languages import standard_code
from support import ROOT, value, write

NAMES = {"human": "Ane", "judge": "gpt"}
SCORES = [number * 7 % 5 + 1 for number in range(40)]
SCORES[0] = 2  # so that the mean is no whole number


def csv_text(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def sheet(name="r.csv", **columns):
    return write(name, csv_text(id=range(1, 41), **columns))


def with_cells(scores, cell, count=5):
    return [cell] * count + scores[count:]


def statistic(study, name="pearson"):
    return value(polyjudge.agreement(study, context=False), name)


def task(data, keys="", columns="{id: id, response: response}", name="t.yaml"):
    head = "\n".join((ROOT / "tests/formats/task-1.yaml").read_text().splitlines()[:5])
    return write(
        name,
        f"{head}\nsource: {{path: {data}}}\ncolumns: {columns}\n{keys}\n"
        "criteria: {fluency: {column: Ane, low: 1, high: 5}}\nabout: {license: x, citation: y, labels: human}\n",
    )


@pytest.mark.parametrize("order", [1, -1])
def test_files_are_not_joined_by_position(order):
    people = write("people.csv", csv_text(sample_id=range(40, 0, -1), Ane=SCORES[::-1]))
    sources = [sheet("judge.csv", gpt=SCORES), people][::order]
    with pytest.raises(PolyjudgeError, match="people.csv has no column named item.*--column item=NAME.*sample_id"):
        polyjudge.load(*sources, **NAMES)
    assert statistic(polyjudge.load(*sources, **NAMES, columns={"id": "sample_id"})) == pytest.approx(1)


def test_row_numbers_join_if_the_user_or_the_texts_say_so():
    texts = [f"text {number}" for number in range(40)]
    sources = write("a.csv", csv_text(gpt=SCORES)), write("b.csv", csv_text(Ane=SCORES))
    assert statistic(polyjudge.load(*sources, **NAMES, columns={"item": None})) == pytest.approx(1)
    write("a.csv", csv_text(gpt=SCORES, response=texts))
    write("b.csv", csv_text(Ane=SCORES, response=texts))
    assert statistic(polyjudge.load(*sources, **NAMES)) == pytest.approx(1)
    write("b.csv", csv_text(Ane=SCORES, response=texts[::-1]))
    with pytest.raises(PolyjudgeError, match="different 'response'"):
        polyjudge.load(*sources, **NAMES)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--column", "question=input"], "'question' is not a field"),
        (["--column", "input"], "Write FIELD=NAME"),
        (["--column", "input=qestion"], "no column 'qestion'. Did you mean 'question'"),
        (["--column", "id=a", "--column", "item=b"], "two columns for item"),
    ],
)
def test_a_wrong_column_flag_is_refused(cli, flags, message):
    assert message in cli("check", write("r.csv", "id,question\n1,a\n"), *flags, code=2).err


def test_a_stated_column_may_be_nested_or_have_another_fields_name():
    rows = [{"id": 1, "input": "Bai.", "data": {"text": "Zer?"}}]
    (example,) = polyjudge.load(rows, columns={"response": "input", "input": "data.text"}).examples
    assert (example.input, example.responses) == ("Zer?", {"": "Bai."})


@pytest.mark.parametrize("count", [1, 5, 25])
@pytest.mark.parametrize(
    ("rater", "code"), [("Ane", 99), ("Ane", 9), ("Ane", 0), ("Ane", -9), ("gpt", -1), ("gpt", 0), ("gpt", 999)]
)
def test_a_code_for_no_rating_stops_until_it_is_named(cli, rater, code, count):
    file = sheet(**{"Ane": SCORES, "gpt": SCORES} | {rater: with_cells(SCORES, code, count)})
    arguments = ("agreement", file, "--human", "Ane", "--judge", "gpt", "--no-context")
    assert f"--missing {code}" in cli(*arguments, code=2).err
    if count == 5:
        (row,) = (row for row in cli(*arguments, "--missing", code, "--json").rows if row["statistic"] == "pearson")
        assert (row["value"], row["n"], row["n_failed"]) == (pytest.approx(1), 35, 5 if rater == "gpt" else 0)


@pytest.mark.parametrize(("scores", "code"), [([0, 1], -1), ([0, 1], 9), (range(1, 11), 99), (range(0, 101, 5), 999)])
def test_codes_are_found_on_every_usual_scale(scores, code):
    scores = (list(scores) * 20)[:40]
    file = sheet(Ane=with_cells(scores, code), gpt=scores)
    with pytest.raises(PolyjudgeError, match="--missing|--scale"):
        polyjudge.load(file, **NAMES)
    assert polyjudge.load(file, **NAMES, missing=code).labels["value"].tolist() == scores[5:]


@pytest.mark.parametrize(
    ("labels", "verdicts", "message"),
    [
        (SCORES, with_cells(SCORES, 0), "--missing 0"),
        ([0, 1] * 20, with_cells([0, 1] * 20, -1), "--missing -1"),
        ([97, 98, 99] * 2 + SCORES[6:], SCORES, "--missing 97"),
        (with_cells(SCORES, 7), with_cells(SCORES, 7), "--missing 7"),
        ([score - 3 for score in SCORES], [score * 40 for score in SCORES], "scale"),
        ([score * 4 - number % 3 for number, score in enumerate(SCORES)], range(60, 100), "no score above 20|0-100"),
    ],
)
def test_codes_and_other_scales_stop_in_one_file_and_in_two(labels, verdicts, message):
    people, judge = sheet("people.csv", Ane=labels), sheet("judge.csv", gpt=verdicts)
    for sources in ([sheet(Ane=labels, gpt=verdicts)], [people, judge], [judge, people]):
        with pytest.raises(PolyjudgeError, match=message):
            polyjudge.load(*sources, **NAMES)


def test_a_task_names_its_codes_with_the_key_missing():
    data = sheet(response=range(40), Ane=["?", *with_cells(SCORES[1:], "99.0", 4)])
    with pytest.raises(PolyjudgeError, match=r"add `missing: \['\?'\]`"):
        polyjudge.load(task(data))
    assert polyjudge.load(task(data, "missing: [99, '?']")).labels["value"].tolist() == SCORES[5:]


def test_clean_random_sheets_on_any_usual_scale_are_read_as_they_are():
    rng = random.Random(15)
    for _ in range(30):
        low, high = rng.choice([(1, 5), (0, 5), (1, 7), (1, 10), (0, 100), (-2, 2), (0, 1), (-25, 0)])
        decimals = rng.choice([0, 0, 1, 2]) if high > 1 else 0
        people, judge = ([round(rng.uniform(low - 0.49, high + 0.49), decimals) for _ in range(120)] for _ in "ab")
        people, judge = ([min(high, max(low, score)) for score in scores] for scores in (people, judge))
        rows = [{"Ane": label, "gpt": verdict} for label, verdict in zip(people, judge, strict=True)]
        study = polyjudge.load(rows, **NAMES)
        assert (study.labels["value"].tolist(), study.verdicts["value"].tolist()) == (people, judge)


@pytest.mark.parametrize("apart", [False, True])
@pytest.mark.parametrize(("scale", "factor", "start"), [("1-10", 2.25, 1), ("0-100", 25, 0)])
def test_people_on_a_longer_scale_than_the_judge(scale, factor, start, apart):
    labels = [start + (score - 1) * factor for score in SCORES]
    sources = [sheet("a.csv", Ane=labels), sheet("b.csv", gpt=SCORES)] if apart else [sheet(Ane=labels, gpt=SCORES)]
    with pytest.raises(PolyjudgeError, match="--judge-scale 1-5"):
        polyjudge.load(*sources, **NAMES)
    assert statistic(polyjudge.load(*sources, **NAMES, scale=scale, judge_scale="1-5"), "mse") == 0


def test_people_on_a_shorter_scale_than_the_verdicts_of_a_study():
    verdicts = polyjudge.load(sheet("b.csv", gpt=[(score - 1) * 25 for score in SCORES]), judge="gpt")
    people = sheet(Ane=SCORES)
    with pytest.raises(PolyjudgeError, match="--scale 1-5 or --scale 0-100"):
        polyjudge.load(verdicts, people, human="Ane")
    assert statistic(polyjudge.load(verdicts, people, human="Ane", scale="1-5"), "mse") == 0


def test_one_of_several_people_on_another_scale(caplog):
    file = sheet(Ane=SCORES, Jon=[score * 2 for score in SCORES])
    with pytest.raises(PolyjudgeError, match="'Ane' seems to use the scale 1-5, and others use 1-10"):
        polyjudge.load(file, human=["Ane", "Jon"])
    assert len(polyjudge.load(file, human=["Ane", "Jon"], scale="1-10").labels) == 80
    assert "but --scale says 1-10" in caplog.text


MEAN, SD = f"{statistics.mean(SCORES):.2f}", f"{statistics.stdev(SCORES):.3f}"
WORDS = [first + second for first in "abcdefgh" for second in "vwxyz"]


@pytest.mark.parametrize("at_top", [False, True])
@pytest.mark.parametrize(
    ("ids", "block"),
    [
        *((range(40), [(label, MEAN)]) for label in ("Mean score", "Moyenne", "Batez bestekoa", "平均", "المتوسط")),
        (range(40), [("Keskiarvo", 3)]),
        (range(40), [(40, MEAN)]),
        (range(40), [("Pienin", 1), ("Suurin", 5)]),
        (range(40), [("Mean (n=40)", MEAN)]),
        (range(40), [("Ka", MEAN), ("Kh", SD), ("Min", 1), ("Max", 5)]),
        (WORDS, [("Keskiarvo", MEAN), ("Hajonta", SD), ("Pienin", 1)]),
        (WORDS, [("Guztira", sum(SCORES))]),
        (None, [("", MEAN)]),
    ],
)
def test_a_summary_row_is_refused_in_any_language(ids, block, at_top):
    items = list(zip(ids or WORDS, SCORES, strict=True))
    labels, scores = zip(*(block + items if at_top else items + block), strict=True)
    file = write("r.csv", csv_text(**{"id" if ids else "name": labels}, Ane=scores, gpt=scores))
    with pytest.raises(PolyjudgeError, match="row (2|4|42|44): .* looks like a summary row"):
        polyjudge.load(file, **NAMES)


def test_a_summary_row_in_a_tasks_sheet_is_refused_and_an_item_with_a_name_is_not():
    text = csv_text(id=range(40), response=WORDS, Ane=SCORES)
    with pytest.raises(PolyjudgeError, match="'Batezbeste' looks like a summary row"):
        polyjudge.load(task(write("r.csv", f"{text}Batezbeste,,{MEAN}\n")))
    assert len(polyjudge.load(task(write("r.csv", f"{text}extra,Bai.,3\n"))).examples) == 41


def test_a_subtotal_in_the_middle_is_refused_and_odd_ids_are_items():
    for labels, scores in ((["Mean", "Total"], [3, 3]), (["Erdia 1", "Erdia 2"], [3.15, 2.9])):
        columns = {"id": [*range(20), *labels, *range(20, 40)], "Ane": [*SCORES[:20], *scores, *SCORES[20:]]}
        with pytest.raises(PolyjudgeError, match=f"row 22: '{labels[0]}' looks like a summary row"):
            polyjudge.load(write("r.csv", csv_text(**columns)), human="Ane")
    for ids in (["intro", *range(39)], ["mistral", *(f"{word}-{word}{len(word)}" for word in WORDS[1:])]):
        assert len(polyjudge.load(write("r.csv", csv_text(id=ids, Ane=SCORES)), human="Ane").examples) == 40


def workbook(rows, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save("r.xlsx")
    return "r.xlsx"


ANSWERS = [[f"a{number}", f"Q{number // 3}", f"g{number // 3}", f"R{number}", 3, 4] for number in range(6)]
HEADER = ["id", "input", "group", "response", "Ane", "Jon"]


def test_a_merged_cell_has_its_value_in_each_row():
    merged = ["A1:F1", "B3:B5", "B6:B8", "C3:C5", "C6:C8"]
    file = workbook([["A title"], HEADER, *ANSWERS], merged)
    columns = "{id: id, response: response, input: input, group: group}"
    for study in (polyjudge.load(file, human="Ane"), polyjudge.load(task(file, columns=columns))):
        assert [[example.id, example.input, example.group] for example in study.examples] == [
            row[:3] for row in ANSWERS
        ]


def test_a_rating_merged_over_two_raters_is_refused():
    with pytest.raises(PolyjudgeError, match="row 3: the cell under 'Jon' is merged"):
        polyjudge.load(workbook([HEADER, *ANSWERS], ["E3:F3"]), human=["Ane", "Jon"])


def test_merged_groups_that_were_saved_as_csv_are_refused():
    file = write("r.csv", "id,group,response,Ane\n1,g1,a,1\n2,,b,2\n3,g2,c,3\n4,,d,4\n")
    for source in (file, task(file, columns="{id: id, response: response, group: group}")):
        with pytest.raises(PolyjudgeError, match="row 3: the group is empty"):
            polyjudge.load(source)


def with_saved_value(path, cell):
    """Rewrites each formula's cell as another program saves it."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, re.sub(rb"><f>E2</f><v ?/?>(</v>)?", cell, content))


@pytest.mark.parametrize(
    ("cell", "ratings"),
    [(b"><f>E2</f>", None), (b"><f>E2</f><v>0</v>", None), (b"><f>E2</f><v>3</v>", 12), (b' t="str"><f>E2</f><v/>', 6)],
)
def test_formulas_need_a_saved_value_in_the_columns_that_are_read(cell, ratings):
    file = workbook([HEADER, *([*row[:5], "=E2"] for row in ANSWERS)])
    assert len(polyjudge.load(file, human="Ane").labels) == 6
    with_saved_value(file, cell)
    if ratings:
        assert len(polyjudge.load(file, human=["Ane", "Jon"]).labels) == ratings
        return
    with pytest.raises(PolyjudgeError, match="row 2: the cell under 'Jon' holds a formula with no saved value"):
        polyjudge.load(file, human=["Ane", "Jon"])


@pytest.mark.parametrize("address", ["Z1048576", "A1048576", "XFD500"])
def test_a_stray_cell_is_named_before_the_sheet_is_opened(address, monkeypatch):
    book = openpyxl.load_workbook(workbook([HEADER, *ANSWERS]))
    book.active[address] = "x"
    book.save("r.XLSX")
    monkeypatch.setattr("polyjudge._data.sheets.workbook._unmerge", lambda *_: pytest.fail("The sheet was read."))
    with pytest.raises(PolyjudgeError, match=f"{address}. Delete the stray cells"):
        polyjudge.load("r.XLSX#Sheet", human="Ane")


def test_a_task_file_with_its_suffix_in_capitals_opens(cli):
    file = task(sheet(response=WORDS, Ane=SCORES), name="task.YAML")
    assert len(polyjudge.load(file).labels) == 40
    done = cli("check", file)
    assert "rename this one task.yaml" in done.out + done.err


@pytest.mark.parametrize(
    ("codes", "spellings"),
    [
        (["eu"], ["eu", "EU", "eus_Latn", "Basque", "euskara", "baq", " eus "]),
        (["pt-BR", "pt"], ["pt_br", "por_Latn", "Brazilian Portuguese", "Português", "portugues"]),
        (["zh", "zh-Hant"], ["zho_Hans", "zho_Hant", "zh-Hans", "Chinese", "中文"]),
        (["zh-Hans", "en-de"], ["zh-Hans", "en-de"]),
        (["fa", "fa-AF", "ak", "tw"], ["pes_Arab", "prs_Arab", "aka_Latn", "twi_Latn"]),
        (["mixed", "lo"], ["Mixed", "Lao", "mixed"]),
    ],
)
def test_one_language_has_one_code(codes, spellings):
    rows = [{"id": number, "language": spelling, "Ane": 3} for number, spelling in enumerate(spellings)]
    assert list(polyjudge.load(rows, human="Ane").ratings["language"].unique()) == codes


def test_languages_that_may_be_split_or_pooled_get_a_warning(caplog):
    polyjudge.load([{"id": 1, "language": "es"}, {"id": 2, "language": "Castellano"}])
    polyjudge.load([{"id": 1, "lang": "es"}, {"id": 2, "lang": "eu"}])
    assert "castellano is no known language" in caplog.text and "--column language=lang" in caplog.text


def test_a_score_may_have_its_meaning_after_it_but_not_a_second_score():
    assert polyjudge.load([{"Ane": "4 - ok"}, {"Ane": "1 (txarra)"}], human="Ane").labels["value"].tolist() == [4, 1]
    with pytest.raises(PolyjudgeError, match="not a rating"):
        polyjudge.load([{"Ane": 2}, {"Ane": "3 (or 4)"}], human="Ane")


def test_the_code_of_each_built_in_task_is_its_own_standard_code():
    codes = [folder.name for folder in (ROOT / "tasks").iterdir() if len(folder.name) == 2]
    assert len(codes) > 10 and [standard_code(code.upper()) for code in codes] == codes
    assert [standard_code(name) for name in ("Bengali", "Bangla", "Farsi")] == ["bn", "bn", "fa"]


def order(text, *arguments):
    ranking = read_ranking(write("ranking.csv", text), *arguments)
    return "".join(sorted(ranking, key=ranking.get, reverse=True))


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ('system,score\na,"1,310"\nb,"1,250"\nc,"1,002"\n', []),
        ("system,score\na,1.310\nb,1.002\nc,0.85\n", []),
        ("system,Rank (UB)\nb,2\na,1\nc,3\n", ["rank (ub)"]),
        ("system,Rank (UB)\na,3\nb,17\nc,40\n", ["Rank (UB)"]),
        ("system,Elo\nc,998\nb,1250\na,1310\n", ["Elo"]),
        ("system,Puesto\na,1\nb,2\nc,3\n", ["Puesto", "lower"]),
        ("system,errors\na,0.1\nb,0.2\nc,0.7\n", ["errors", "lower"]),
    ],
)
def test_a_leaderboard_gives_its_order(text, arguments):
    assert order(text, *arguments) == "abc"


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        ('system,score\na,"1,310"\nb,"1,250"\nc,998\n', [], "row 2: '1,310' could have a thousands separator"),
        ("system;score\na;1.310\nb;998\n", [], "thousands separator"),
        ("system,Puesto\na,1\nb,2\nc,3\nTotal,6\n", ["Puesto"], "--ranking-better lower"),
        ("system,Lekua\nb,2.5\na,1\nc,2.5\nd,4\n", ["Lekua"], "--ranking-better lower"),
        ("system,Platz\nc,12\na,3\nb,7\n", ["Platz"], "--ranking-better lower"),
        ('system,score\na,"1,310"\nb,"987,5"\n', [], "thousands separator"),
        ("system,mean rank\na,1.2\nb,2.5\n", ["mean rank"], "--ranking-better lower"),
        ("system,Rank (UB)\na,1\nb,2\n", [], "--ranking-column"),
    ],
)
def test_an_ambiguous_leaderboard_is_refused(text, arguments, message):
    with pytest.raises(PolyjudgeError, match=message):
        order(text, *arguments)


def test_escape_codes_in_users_text_reach_no_message(cli, caplog):
    escape = "\x1b]0;title\x07\x9b2J"
    file = write("r.csv", csv_text(id=range(40), system=[escape, "b"] * 20, Ane=SCORES, **{escape: SCORES}))
    done = cli("rank", file, "--human", "Ane", "--judge", escape)
    with pytest.raises(PolyjudgeError) as error:
        polyjudge.load(write("twice.csv", f"id,Ane\n{escape},1\n{escape},2\n"), human="Ane")
    polyjudge.load(file, write("more.csv", f"id,system,Jon\n{escape},b,1\n"), human="Jon")
    for text in (done.out + done.err, str(error.value), caplog.text):
        assert "title" in text and not re.search("[\x1b\x07\x9b]", text)
    assert Path(file).read_text(encoding="utf-8").count(escape) == 21
