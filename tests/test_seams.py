"""Each kind of addition is made in one place, in a copy of the package, and leaves saved work as it is."""

import base64
import gzip
import re
import shutil
from pathlib import Path
from typing import get_args

import pytest

from polyjudge._judging.modes import MODES
from polyjudge._records.judge import ModeName
from support import MODEL, ROOT, python_path_with, run, write

# In each file, the text on the right is put after the text on the left.
ADDITIONS = [
    (
        "plugin/polyjudge/_records/example.py",
        '    """Answers known to be wrong."""\n',
        '    hint: Annotated[str | None, TextField(title="Hint for raters", description="A hint.")] = None\n',
    ),
    ("plugin/polyjudge/_records/criterion.py", '    """Its name in results."""\n', "    strict: bool = False\n"),
    ("plugin/polyjudge/_records/judge.py", "    generation: Generation = Generation()\n", "    persona: str = ''\n"),
    ("plugin/polyjudge/_records/judge.py", "    seed: int | None = None\n", "    top_k: int | None = None\n"),
    ("plugin/polyjudge/_records/calibration.py", "    length_weight: float = 0\n", "    offset: float = 0\n"),
    (
        "plugin/polyjudge/_records/language_pack.py",
        "    tie: str\n",
        "    hint: str | None = None\n    greeting: str | None = None\n",
    ),
    ("scorers/packs/en.yaml", "\nphrases:\n", '  hint: "A hint:"\n  greeting: "Hello."\n'),
    ("plugin/polyjudge/_judging/parse.py", "\nVERSION = ", "1 + "),
]

PROGRAM = """
import sys
from pathlib import Path
import polyjudge
from polyjudge import Judge, PolyjudgeError
from polyjudge._catalog.judges import packs, resolve_judge
from polyjudge._workflows.report import write_report

model = sys.argv[1]
assert "later" in polyjudge.__file__

def raters(folder, **settings):
    study = polyjudge.rate(polyjudge.load("ratings.csv"), Judge(model=model, **settings), output=folder)
    return set(study.verdicts["rater"])

assert len(raters("study")) == len(raters("study", instructions_language="nl")) == 3
assert raters("calibrated", calibration="calibration.json") == {model, "panel"}

def signature(criterion="fluency", **settings):
    judge = resolve_judge(Judge(**settings))
    return judge.signature(judge.criterion(criterion))

assert signature() == signature(persona="", generation={"top_k": None})
assert signature() == signature({"name": "fluency", "strict": False})
used = [signature(persona="a teacher"), signature(generation={"top_k": 5})]
assert len({signature(), *used}) == 3
own = {"description": "Is it polite?"}
assert signature(own) == signature(own | {"strict": False}) != signature(own | {"strict": True})

before = signature(), signature(template="greets.jinja")
english = packs()["en"]
packs()["en"] = english.model_copy(update={"phrases": english.phrases.model_copy(update={"greeting": "Hi."})})
assert signature() == before[0] and signature(template="greets.jinja") != before[1]
try:
    signature(template="greets.jinja", instructions_language="nl")
except PolyjudgeError as error:
    print(error)

for source in ("hints.csv", "hints.yaml"):
    for preset in ("default", "prometheus"):
        study = polyjudge.rate(polyjudge.load(source), Judge(model=model, preset=preset), limit=1)
write_report(study, [source], Path("report.html"))
"""

TASK = """\
task: hints
class: !function polyjudge.for_lm_eval.Task
language: "en"
source: {path: hints.csv}
columns: {id: id, input: input, response: response, hint: hint}
criteria: {fluency: {column: score, low: 1, high: 5}}
about: {license: CC0-1.0, citation: Made up, labels: designed}
"""


@pytest.mark.slow
def test_new_fields_phrases_texts_and_parsers_count_only_when_used(server):
    for folder in ("plugin", "tasks", "scorers"):
        shutil.copytree(ROOT / folder, Path("later") / folder)
    for name, anchor, addition in ADDITIONS:
        path = Path("later") / name
        text = path.read_text("utf-8")
        assert text.count(anchor) == 1, name
        path.write_text(text.replace(anchor, anchor + addition), "utf-8")
    shutil.copytree(ROOT / "tests/formats/rated-1", ".", dirs_exist_ok=True)
    write("greets.jinja", "{{ say.greeting }} {{ criterion }} {{ response }} {{ ask }}")
    write("hints.csv", "id,input,response,hint,rater,source,score\n1,Why?,Because.,Think of rain.,person,human,3\n")
    write("hints.yaml", TASK)

    environment = python_path_with(Path("later/plugin").resolve()) | {"POLYJUDGE_PATH": "plugin"}
    done = run("python", "-c", PROGRAM, MODEL, env=environment)

    assert "needs the phrase 'greeting', and the 'nl' pack lacks it" in done.stdout
    assert len(server.prompts) == 4  # the saved runs made no call
    assert all("A hint:\n<hint>\nThink of rain.\n</hint>" in prompt for prompt in server.prompts[::2])
    assert all("A hint:\nThink of rain." in prompt for prompt in server.prompts[1::2])
    page = Path("report.html").read_text("utf-8")
    packed = re.findall(r'<script type="application/octet-stream"[^>]*>(.*?)</script>', page, re.DOTALL)
    data = "".join(gzip.decompress(base64.b64decode(part)).decode() for part in packed)
    assert "Hint for raters" in page and "Think of rain." in data


def test_every_mode_that_a_judge_may_name_has_a_record():
    assert set(get_args(ModeName)) == set(MODES)
