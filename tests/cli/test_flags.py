"""The flags of every command: none that was released is lost, and none that an error names is missing."""

import ast
import json
import re
from pathlib import Path

import pytest
from typer.main import get_command

from polyjudge._cli import app
from support import MODEL, ROOT, write

# The commands of version 0.1.0. A later release may add to this file, but never change a line of it.
RELEASED = json.loads(Path(__file__).with_name("released_flags.json").read_text(encoding="utf-8"))

SOURCE_FLAGS = {"--column", "--missing", "--human", "--judge", "--scale", "--judge-scale"}
READ_NO_SOURCE = {"list", "fetch", "path", "merge", "new task", "new pack", "new judged"}

# People rate from 1 to 5 and the judge from 0 to 100, which the reader will not guess.
TWO_SCALES = "item,input,response,ane,gpt\n" + "".join(
    f"{n},Question {n},Answer {n},{1 + n % 5},{15 + 20 * (n % 5)}\n" for n in range(10)
)


def all_commands():
    commands = {}
    for name, command in get_command(app).commands.items():
        if hasattr(command, "commands"):
            commands |= {f"{name} {subname}": subcommand for subname, subcommand in command.commands.items()}
        else:
            commands[name] = command
    return commands


COMMANDS = all_commands()


def described(parameter):
    """Returns a parameter in the form of released_flags.json. `values` is -1 for any number."""
    is_argument = parameter.param_type_name == "argument"
    description = {
        "flags": "argument" if is_argument else " ".join(sorted(parameter.opts) + parameter.secondary_opts),
        "values": 0 if getattr(parameter, "is_flag", False) else parameter.nargs,
    }
    if parameter.required:
        description["required"] = True
    if parameter.default is not None:
        description["default"] = str(parameter.default)
    if parameter.multiple:
        description["repeats"] = True
    return description


def count_required(descriptions):
    return sum("required" in description for description in descriptions)


def flags_of(name):
    return [flag for parameter in COMMANDS[name].params for flag in parameter.opts if flag.startswith("-")]


def flags_named_in(path):
    """Returns the long flags that the strings of a module mention."""
    nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    strings = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    return set(re.findall(r"(?<![\w-])--[a-z][a-z_-]*", " ".join(strings)))


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_command_keeps_its_arguments_flags_and_defaults(name):
    current = [described(parameter) for parameter in COMMANDS[name].params]
    assert [parameter for parameter in RELEASED[name] if parameter not in current] == []
    assert count_required(current) == count_required(RELEASED[name]), "a new parameter must be optional"


@pytest.mark.parametrize("name", COMMANDS)
def test_no_flag_is_declared_twice(name):
    flags = flags_of(name)
    assert len(flags) == len(set(flags))


@pytest.mark.parametrize("name", sorted(COMMANDS.keys() - READ_NO_SOURCE))
def test_a_command_that_reads_a_source_has_all_the_source_options(name):
    assert set(flags_of(name)) >= SOURCE_FLAGS


def test_the_readers_of_sources_name_no_flags_but_the_source_options():
    package = ROOT / "plugin/polyjudge"
    modules = [*package.glob("_sources/*.py"), *package.glob("_data/sheets/**/*.py")]
    named = set().union(*map(flags_named_in, modules))
    # The first is lm-eval's flag. The others belong to the one command that uses their module.
    assert named - {"--log_samples", "--by", "--ranking-column", "--ranking-better"} == SOURCE_FLAGS


@pytest.mark.parametrize("name", ["agreement", "annotate", "calibrate", "explain", "rank", "report"])
def test_a_workflow_names_only_flags_of_its_own_command(name):
    modules = list((ROOT / "plugin/polyjudge/_workflows").glob(f"{name}*.py"))
    assert modules
    assert set().union(*map(flags_named_in, modules)) <= set(flags_of(name))


def test_annotate_takes_the_judge_scale_that_it_asks_for(cli, monkeypatch):
    served = []
    monkeypatch.setattr(
        "polyjudge._web.annotation.server.serve", lambda *arguments, **options: served.append(arguments)
    )
    command = ["annotate", write("both.csv", TWO_SCALES), "--human", "ane", "--judge", "gpt", "-o", "study"]
    assert "--judge-scale 0-100" in cli(*command, code=2).err
    cli(*command, "--judge-scale", "0-100")
    assert len(served) == 1


def test_explain_takes_the_judge_scale_that_it_asks_for(cli, server):
    command = ["explain", write("both.csv", TWO_SCALES), "--human", "ane", "--judge", "gpt"]
    command += ["--disagreements", "--model", MODEL, "-o", "study"]
    assert "--judge-scale 0-100" in cli(*command, code=2).err
    # Read on its own scale, the judge agrees with the person on every item.
    assert "There is nothing to explain" in cli(*command, "--judge-scale", "0-100", code=2).err


def test_check_takes_the_judge_scale_that_it_asks_for(cli):
    command = ["check", write("both.csv", TWO_SCALES), "--human", "ane", "--judge", "gpt"]
    assert "--judge-scale 0-100" in cli(*command, code=2).err
    assert "10 labels, 10 verdicts" in cli(*command, "--judge-scale", "0-100").out


def test_the_options_of_each_group_reach_the_command(cli, server):
    source = [write("both.csv", TWO_SCALES), "--human", "ane", "--judge", "gpt", "--judge-scale", "0-100"]
    judge = ["--model", MODEL, "-S", "repeats=2", "-S", "temperature=0.5"]
    cli("rate", *source, *judge, "--limit", 3, "-o", "study")
    assert [request["temperature"] for request in server.requests] == [0.5] * 6
    assert "concurrency must be at least 1" in cli("rate", *source, *judge, "--concurrency", 0, code=2).err
    assert "KEY=VALUE" in cli("rate", *source, *judge, "-M", "base_url", code=2).err
