import json

import jsonschema
import pytest
from scipy import stats

import polyjudge
from polyjudge import Judge
from polyjudge._catalog.tasks import task_sets, tasks
from polyjudge._data.yaml_file import read_yaml
from polyjudge._judging.plan import labelled_items
from polyjudge._sources.load_task import load_task
from polyjudge._workflows.check import check
from polyjudge._workflows.schemas import SCHEMAS, schema
from server import arbitrary
from support import MODEL, ROOT, needs_data, read_jsonl

FILES = {
    "task": sorted(ROOT.glob("tasks/*/*.y*ml")),
    "pack": sorted(ROOT.glob("scorers/packs/*")),
    "judge": sorted(ROOT.glob("scorers/presets/*")),
}


@pytest.mark.parametrize("kind", SCHEMAS)
def test_the_published_schema_is_current_and_accepts_every_shipped_file(kind):
    published = (ROOT / f"tasks/schemas/{kind}.json").read_text(encoding="utf-8")
    assert published == schema(kind), "see docs/development.md for the command that rewrites it"
    validator = jsonschema.Draft202012Validator(json.loads(published))
    for path in FILES[kind]:
        data = json.loads(json.dumps(read_yaml(path).data))
        validator.validate(data)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(data | {"langauge": "eu"}, json.loads(published))


@pytest.mark.parametrize("path", FILES["pack"] + FILES["judge"], ids=lambda path: path.stem)
def test_packs_and_presets_pass_check(path):
    assert check(path).warnings == []


@pytest.mark.slow
@needs_data
@pytest.mark.parametrize("name", [name for name in tasks() if "flask" not in name])
def test_a_task_passes_check_and_finishes_against_a_server(name, server, monkeypatch):
    spec = tasks()[name]
    study = load_task(spec, recorded=False)
    monkeypatch.setattr("polyjudge._workflows.check_task.load_task", lambda spec: study)  # It is read only once.
    assert [warning for warning in check(spec.path).warnings if str(ROOT / "tasks") in warning] == []
    server.reply = lambda prompt, body: next(filter(lambda reply: "[RESULT]" in reply, verdicts_for(prompt)))
    items = labelled_items(study)[:2]
    two = study.only({item.example.key for item in items})
    verdicts = polyjudge.rate(two, Judge(model=MODEL), limit=2).verdicts
    assert len(verdicts) >= 2 and verdicts["value"].notna().all()


def verdicts_for(prompt):
    """The stand-in's replies, some of which cannot be read."""
    return (arbitrary(prompt + " " * extra) for extra in range(20))


def test_every_task_file_is_registered_in_its_own_languages_folder():
    assert sorted(spec.path for spec in tasks().values() if ROOT / "tasks" in spec.path.parents) == FILES["task"]
    assert all(spec.language == spec.path.parent.name for spec in tasks().values())


def test_65_languages_have_human_ratings_and_damaged_sets_are_no_default(cli):
    rows = {row["task"]: row for row in cli("list", "--json").rows}
    assert len({row["language"] for row in rows.values() if row["labels"] == "human"}) == 65
    beyond_the_survey = {row["language"] for task, row in rows.items() if "multiwikiqa" not in task}
    assert len(beyond_the_survey) == 65 - 18
    assert task_sets()["judge_meta_eu"] == [f"judge_meta_eu_{n}" for n in ("basse", "mushroom", "recon", "truthfulqa")]
    restricted = {task for task, row in rows.items() if row["non_commercial"]}
    assert restricted == {
        task for task in rows if any(name in task for name in ("basse", "pariksha", "memerag", "wmt24_chat"))
    }
    assert cli("list").out.count("NON-COMMERCIAL") == len(restricted)


@pytest.mark.parametrize("language", ["en", "es", "eu"])
def test_the_starter_set_is_parallel_and_its_lengths_give_nothing_away(language):
    english, rows = (read_jsonl(ROOT / f"tasks/{each}/starter.jsonl") for each in ("en", language))
    assert [(row["id"], row["score"]) for row in rows] == [(row["id"], row["score"]) for row in english]
    scores = [row["score"] for row in rows]
    assert sorted(scores) == sorted([1, 2, 3, 4, 5] * 8)
    for lengths in ([len(row["response"]) for row in rows], [len(row["response"].split()) for row in rows]):
        assert max(abs(stats.pearsonr(scores, lengths)[0]), abs(stats.spearmanr(scores, lengths)[0])) < 0.1
