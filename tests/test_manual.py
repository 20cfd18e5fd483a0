"""The manual: the README's examples run as written, and every link, command and flag exists."""

import re
import runpy
import shlex
import shutil
from typing import NamedTuple

import pandas as pd
import pytest
import typer

import polyjudge
from polyjudge._cli import app
from server import between
from support import MODEL, ROOT, needs_data, run, write

README = ROOT / "README.md"
TUTORIAL = ROOT / "docs/tutorial.md"
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]
PROGRAMS = ("polyjudge", "lm_eval", "inspect")

# The README's commands that no test here can run, each with the reason.
NOT_RUNNABLE = {
    "python run.py demo": "It builds a virtual environment and downloads a model.",
    "python run.py tests": "It runs this test suite.",
    'pip install ".[hf]"': "It would change the environment that the tests run in.",
}

# For each polyjudge command in the README, a text that its output must contain.
EXPECTED_OUTPUT = {
    "align": "agreement goes from .43 to .68",
    "agreement": "Scorecard of gpt",
    "new": "reviews.yaml",
    "list": "CC-BY-NC-SA-4.0",
    "--version": "polyjudge ",
}

# A fenced block. A comment `<!-- file: NAME -->` on the line before it says where a reader saves it.
FENCED_BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\n)?^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


class Block(NamedTuple):
    file_name: str
    language: str
    text: str


def blocks_of(page):
    return [Block(*parts) for parts in FENCED_BLOCK.findall(page.read_text(encoding="utf-8"))]


def prose_of(page):
    return FENCED_BLOCK.sub("", page.read_text(encoding="utf-8"))


def shell_commands(page):
    """Returns the commands in a page's shell blocks, without comments and with continued lines joined."""
    commands = []
    for block in blocks_of(page):
        if block.language == "sh":
            for line in block.text.replace("\\\n", " ").splitlines():
                commands += re.sub(r"(^|\s)#\s.*", "", line).split("&&")
    return [command.strip() for command in commands if command.strip()]


def inline_commands(page):
    """Returns the commands of polyjudge and the harnesses that stand between backticks in a sentence."""
    spans = re.findall(r"`([^`]+)`", prose_of(page))
    return [" ".join(span.split()) for span in spans if span.startswith(tuple(f"{name} " for name in PROGRAMS))]


def readme_examples():
    """Returns the README's commands that the tests run, with the marks that each needs."""
    examples = []
    for command in shell_commands(README) + inline_commands(README):
        if command in NOT_RUNNABLE:
            continue
        reads_real_data = "judge_meta_" in command
        marks = [needs_data] if reads_real_data else []
        if reads_real_data or not command.startswith("polyjudge "):
            marks.append(pytest.mark.slow)
        examples.append(pytest.param(command, marks=marks, id=command))
    return examples


def with_value(words, flag, value):
    position = words.index(flag)
    return [*words[: position + 1], value, *words[position + 2 :]]


def run_lm_eval_example(words, server):
    words = with_value(words, "--model", "local-chat-completions")
    words = with_value(words, "--model_args", f"model=judge,base_url={server.url}/chat/completions")
    return run(*words, "--limit", 4).stdout


def run_inspect_example(words):
    words = with_value(words, "--model", MODEL)
    if "--model-role" in words:
        words = with_value(words, "--model-role", f"grader={MODEL}")
    return run(*words, "--limit", 4, "--display", "plain").stdout


@pytest.fixture
def readers_files():
    """Writes the files that the README tells its reader to save, and the spreadsheet that it assumes."""
    for block in blocks_of(README):
        if block.file_name:
            write(block.file_name, block.text)
    ratings = {"rater_1": [1, 2, 3, 4, 5], "rater_2": [2, 2, 3, 5, 5], "gpt": [1, 3, 3, 4, 4]}
    pd.DataFrame(ratings).to_excel("ratings.xlsx", index=False)


@pytest.mark.slow
@pytest.mark.parametrize("command", readme_examples())
def test_a_readme_command_runs_as_written(command, readers_files, server, cli):
    words = shlex.split(command)
    assert words[0] in PROGRAMS, "Run this example here, or add it to NOT_RUNNABLE with the reason."
    if words[0] == "polyjudge":
        output = cli(*words[1:]).out
        assert EXPECTED_OUTPUT[words[1]] in output
        if words[1:3] == ["agreement", "judge_meta_eu_basse"]:
            (scorecard,) = [block.text for block in blocks_of(README) if block.language == "text"]
            assert output.startswith(scorecard)
        return

    server.reply = readable_reply
    output = run_lm_eval_example(words, server) if words[0] == "lm_eval" else run_inspect_example(words)
    assert any("Language of this item: Basque." in prompt for prompt in server.prompts)
    if "--model-role" in words:
        assert re.search(r"\bmean +4\.000", output)
    else:
        assert "pearson_coherence" in output and "Scorecard of" in output


@needs_data
@pytest.mark.slow
def test_the_tutorial_leads_to_the_better_judge_and_its_build_fails_when_that_judge_gets_worse(hosted, cli):
    study = polyjudge.load("judge_meta_eu_basse")
    fluency = study.labels[study.labels["criterion"] == "fluency"].groupby(["example", "system"])["value"].mean()
    scores = {study.by_key[id, "eu"].responses[system].strip(): score for (id, system), score in fluency.items()}
    good_models = {"gpt-4o"}

    def reply(prompt, body):
        score = scores.get(between(prompt, "response").strip(), 4) if "[RESULT]" in prompt else 0
        return f"[RESULT] {round(score) if body['model'] in good_models else 3}" if score else "Erantzuna."

    def run_step(command, code=0):
        program, *words = shlex.split(command.replace("--limit 200", "--limit 25"))
        if program == "polyjudge":
            return "".join(vars(cli(*words, code=code))[stream] for stream in ("out", "err"))
        return run(program, *words, "--display", "plain").stdout

    hosted.reply = reply
    for block in blocks_of(TUTORIAL):
        if block.file_name:
            write(block.file_name, block.text)
    install, *commands = shell_commands(TUTORIAL)
    assert install == "pip install ."  # test_installation.py installs the package.
    _, estimate, measured, again, _, scored, _, guarded = map(run_step, commands)
    assert "125 calls" in estimate
    assert all("openai/gpt-4o agrees best, and its lead is clear" in output for output in (measured, again))
    assert re.search(r"\bmean +4\.000", scored) and guarded.count("Met: ") == 2

    good_models.clear()
    shutil.rmtree("check")
    run_step(commands[-2])
    assert "NOT MET: spearman.low>=0.2" in run_step(commands[-1], code=1)


def readable_reply(prompt, body):
    return "[RESULT] 4" if "whole number" in prompt else "[RESULT] yes"


def test_the_readmes_python_blocks_run_as_written():
    scripts = [block for block in blocks_of(README) if block.language == "python"]
    assert scripts
    for script in scripts:
        runpy.run_path(str(write("script.py", script.text)))
        # A saved file only defines things, so a command must use it.
        assert any(script.file_name in command for command in shell_commands(README))


def test_no_readme_example_is_overlooked():
    assert {block.language for block in blocks_of(README)} <= {"sh", "python", "text"}
    assert set(NOT_RUNNABLE) <= set(shell_commands(README))


def anchors_of(page):
    """Returns the anchors that GitHub gives to a page's headings."""
    anchors = []
    for heading in re.findall(r"^#+ (.+)$", prose_of(page), re.MULTILINE):
        anchors.append(re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-"))
    return anchors


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_resolves(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose_of(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    assert not broken


def test_the_readme_links_to_every_page():
    linked = set(re.findall(r"\]\(docs/(\w+\.md)", prose_of(README)))
    assert linked == {page.name for page in PAGES if page != README}


def unknown_parts(words):
    """Returns the subcommands and flags that `polyjudge` lacks, among the words after its name."""
    command = typer.main.get_command(app)
    while words and hasattr(command, "commands") and not words[0].startswith("-"):
        if words[0].strip("[]").isupper():  # a placeholder, as in `polyjudge COMMAND --help`
            return []
        if words[0] not in command.commands:
            return [words[0]]
        command, words = command.commands[words[0]], words[1:]
    known = {"--help"}
    for parameter in command.params:
        known.update(parameter.opts, parameter.secondary_opts)
    flags = [word.partition("=")[0] for word in words if re.match(r"--?[A-Za-z]", word)]
    return [flag for flag in flags if flag not in known]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_polyjudge_command_and_flag_exists(page):
    unknown = {}
    for command in shell_commands(page) + inline_commands(page):
        words = shlex.split(command)
        if "polyjudge" in words and (parts := unknown_parts(words[words.index("polyjudge") + 1 :])):
            unknown[command] = parts
    assert not unknown


@pytest.mark.parametrize(
    ("command", "unknown"),
    [
        ("agreement ratings.csv --no-context -o out.csv", []),
        ("agreement ratings.csv --model x", ["--model"]),
        ("new task gl reviews --outptu mine", ["--outptu"]),
        ("new tsak gl", ["tsak"]),
    ],
)
def test_a_wrong_command_or_flag_is_noticed(command, unknown):
    assert unknown_parts(command.split()) == unknown
