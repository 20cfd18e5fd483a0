"""What release 0.1.0 saved stays valid, and costs no call, whatever polyjudge gains."""

import json
import re
import shutil
from pathlib import Path

import pytest
from inspect_ai import Task
from inspect_ai.dataset import Sample

import polyjudge
from polyjudge import Judge
from polyjudge._judging import parse
from polyjudge.for_inspect import judge
from support import MODEL, ROOT, run_inspect, write

JURY = [MODEL, "openai-api/local/other"]
SAVED_RUNS = [
    ("study", {"model": MODEL}, None),
    ("study", {"model": MODEL, "preset": "numeric"}, None),
    ("study", {"model": MODEL, "instructions_language": "nl"}, None),
    ("calibrated", {"model": MODEL, "calibration": "calibration.json"}, None),
    ("jury", {"model": JURY}, 10),
]


@pytest.fixture(autouse=True)
def saved(monkeypatch):
    """Item n has the grade n % 5 + 1. On items 3 and 4 the judge wrote "Mijn cijfer luidt ...", which was not read."""
    shutil.copytree(ROOT / "tests/formats/rated-1", ".", dirs_exist_ok=True)
    monkeypatch.setenv("POLYJUDGE_PATH", "plugin")


@pytest.fixture
def better_parser(monkeypatch):
    """The next parser reads that Dutch sentence, and (to show that read replies count too) takes a 2 for a 3."""
    read = parse.Parser.read

    def read_better(self, reply, reader, judged=""):
        reply = re.sub(r"\] 2$", "] 3", reply).replace("Mijn cijfer luidt", "[RESULT]")
        return read(self, reply, reader, judged)

    monkeypatch.setattr(parse.Parser, "read", read_better)
    monkeypatch.setattr(parse, "VERSION", parse.VERSION + 1)


def resume(folder, settings, limit=None):
    return polyjudge.rate(polyjudge.load("ratings.csv"), Judge(**settings), output=folder, limit=limit)


def first_values(study, rater):
    verdicts = study.verdicts[study.verdicts["rater"] == rater].set_index("example")["value"].fillna(-1)
    return [verdicts[str(number)] for number in range(5)]


@pytest.mark.parametrize(("folder", "settings", "limit"), SAVED_RUNS)
def test_a_released_run_resumes_with_no_call_and_no_change(server, folder, settings, limit):
    def files():
        return {path: path.read_bytes() for path in Path(folder).iterdir()}

    def verdicts():
        return polyjudge.load(folder).verdicts.drop(columns="parser_version")

    released_files, released_verdicts = files(), verdicts()
    resume(folder, settings, limit)
    assert verdicts().equals(released_verdicts)
    # The first rerun appends the readings of today's parser, and a second has nothing to add.
    resumed_files = files()
    assert all(resumed_files[path].startswith(content) for path, content in released_files.items())
    resume(folder, settings, limit)
    assert files() == resumed_files and not server.requests


def test_after_a_parser_fix_a_rerun_reads_the_saved_replies_again(server, better_parser):
    assert first_values(resume("study", {"model": MODEL}), MODEL) == [1, 3, 3, 4, 5]
    saved = Path("study/ratings.jsonl").read_bytes()
    study = resume("study", {"model": MODEL})
    assert Path("study/ratings.jsonl").read_bytes() == saved
    assert not server.requests and not study.verdicts["rater"].str.contains("#2").any()


def test_after_a_parser_fix_loading_reads_each_reply_on_the_scale_that_it_was_asked_on(better_parser, caplog):
    saved = Path("study/ratings.jsonl").read_bytes()
    study = polyjudge.load("study")
    assert first_values(study, MODEL) == [1, 3, 3, 4, 5]
    assert first_values(study, f"{MODEL} (preset=numeric)") == [1, 2, 3, 4, 5]  # from 0, 25, 50, 75 and 100
    assert "reads 18 saved replies differently" in caplog.text
    assert Path("study/ratings.jsonl").read_bytes() == saved


def test_a_reply_whose_scale_cannot_be_known_stays_as_it_was_read(better_parser, caplog):
    header = Path("study/study.json")
    header.write_text(header.read_text().replace('"name": "fluency"', '"name": "fluency", "description": "Other?"'))
    assert first_values(polyjudge.load("study"), MODEL) == [1, 2, 3, -1, -1]
    assert "90 verdicts stay as an older parser read them" in caplog.text


def test_after_a_parser_fix_the_calibration_still_applies_and_follows_the_new_reading(server, better_parser, caplog):
    before = first_values(polyjudge.load("calibrated"), "panel")
    assert before[3:] == [-1, -1] and before[1] < before[2] - 0.5
    assert "stay as an older parser read them" in caplog.text  # or the panel would be out of step with its judge
    after = first_values(resume("calibrated", {"model": MODEL, "calibration": "calibration.json"}), "panel")
    assert after[0] == before[0] and after[1] == pytest.approx(before[2]) and after[2] < after[3] < after[4]
    assert first_values(polyjudge.load("calibrated"), "panel") == after and not server.requests


def test_after_a_parser_fix_a_jury_follows_its_members(server, better_parser):
    verdicts = resume("jury", {"model": JURY}, 10).verdicts
    assert verdicts["value"].notna().all() and not server.requests
    assert (verdicts.groupby("example")["value"].agg(["nunique", "size"]) == [1, 3]).all(axis=None)


@pytest.mark.slow
def test_a_new_language_pack_rescues_unread_replies_in_studies_and_logs(server, monkeypatch):
    server.reply = lambda prompt, body: "Mijn cijfer luidt 4."
    log = run_inspect("polyjudge/judge_starter_en", limit=2).location
    assert polyjudge.load(log).verdicts["value"].isna().all()
    pack = Path("plugin/packs/nl.yaml").read_text("utf-8")
    write("better/packs/nl.yaml", pack + "reading: {labels: [mijn cijfer], links: [luidt]}\n")
    monkeypatch.setenv("POLYJUDGE_PATH", "better")
    assert first_values(polyjudge.load("study"), MODEL) == [1, 2, 3, 4, 5]
    assert list(polyjudge.load(log).verdicts["value"]) == [4, 4]


def test_a_ratings_table_with_the_released_columns_still_makes_a_study():
    study = polyjudge.load("study")
    rebuilt = polyjudge.Study(
        study.examples, study.criteria, study.ratings.drop(columns=["parser_version", "sent", "learned"])
    )
    assert rebuilt.ratings.astype(object).equals(study.ratings.astype(object))


def test_a_run_never_reads_a_verdict_again_without_those_that_depend_on_it(server, request):
    server.reply = lambda prompt, body: "[RESULT] 2"
    study, single = polyjudge.load("ratings.csv"), Judge(model=MODEL)
    polyjudge.probe(study, single, probes="verbosity", output="probed", limit=3)
    polyjudge.rate(study, Judge(model=JURY), output="voted", limit=3)
    calls = len(server.requests)
    request.getfixturevalue("better_parser")

    def saved_values(folder):
        return set(polyjudge.load(folder).ratings.query("source == 'judge'")["value"])

    for folder in ("probed", "voted"):
        polyjudge.rate(study, single, output=folder, limit=3)
        assert saved_values(folder) == {2}
    polyjudge.probe(study, single, probes="verbosity", output="probed", limit=3)
    polyjudge.rate(study, Judge(model=JURY), output="voted", limit=3)
    assert saved_values("probed") == saved_values("voted") == {3} and len(server.requests) == calls


def test_a_rerun_on_some_items_brings_all_verdicts_of_its_jury_under_one_rule(server):
    resume("jury", {"model": JURY}, 10)  # Today's parser reads the replies first, so that only the rule is stale.
    ratings = Path("jury/ratings.jsonl")
    lines = [json.loads(line) for line in ratings.read_text().splitlines()]
    right = polyjudge.load("jury").verdicts
    stale = [line | {"value": 1.25} for line in lines if line["rater"].startswith("jury") and "value" in line]
    write(ratings, "".join(json.dumps(line) + "\n" for line in lines + stale))
    resume("jury", {"model": JURY}, 2)
    assert polyjudge.load("jury").verdicts.equals(right) and not server.requests


def test_a_resumed_study_joins_its_older_copy(server, better_parser):
    shutil.copytree("study", "copy")
    resume("study", {"model": MODEL})
    assert len(polyjudge.load("study", "copy").verdicts) == 90


def test_a_log_with_an_unread_reply_and_rubrics_of_its_samples_opens(server):
    server.reply = lambda prompt, body: "No idea."
    scorer = judge({"description": "Ona da?", "language": "eu"}, rubric_key="rubric")
    task = Task(dataset=[Sample(input="Zer?", metadata={"rubric": "Is it short?"})], scorer=scorer)
    log = run_inspect(task, model_roles={"grader": MODEL})
    assert list(polyjudge.load(log.location).verdicts["failure"]) == ["no_verdict"]


def test_an_examples_metadata_keeps_the_released_keys_and_a_users_own():
    example = polyjudge.load("judge_starter_en").examples[0]
    assert example.metadata["criteria"] == list(example.criterion_names) == ["correctness"]
    tagged = example.model_copy(update={"metadata": example.metadata | {"topic": "rain"}})
    assert polyjudge.Example(**tagged.to_json()) == tagged and tagged.model_dump()["metadata"]["topic"] == "rain"


def test_a_source_that_has_lost_a_text_gets_a_warning(server, caplog):
    write("with.csv", "id,response,incorrect\n1,Paris,Lyon\n")
    write("without.csv", "id,response\n1,Paris\n")
    polyjudge.rate(polyjudge.load("with.csv"), Judge(model=MODEL), output="out")
    assert "lacks" not in caplog.text
    polyjudge.rate(polyjudge.load("without.csv"), Judge(model=JURY[1]), output="out")
    assert "have the text 'incorrect', which the source lacks" in caplog.text
