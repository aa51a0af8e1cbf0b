"""Lists what goldspan offers to programs: commands, options, settings, Python names and JSON keys.

`offered-0.1.0.txt` is the output of this script with the first release on PYTHONPATH. So it uses
nothing but the public names and the command line.
"""

import contextlib
import dataclasses
import inspect
import io
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import click
import pyarrow.parquet as pq

import goldspan
from goldspan.cli import goldspan as command_line
from goldspan.cli import main

STAGES = ("build_manifest", "remap", "push_review", "score_dev")
FILES = {
    "log.jsonl": '{"question": "Is a taxi paid?"}\n{"question": "Is laundry refunded?"}\n',
    "terms.csv": "term,synonyms\nroom,lodging\n",
    "judge.qrels": "a 0 x 1\na 0 y 0\nb 0 x 1\nb 0 y 1\n",
    "human.qrels": "a 0 x 1\na 0 y 0\nb 0 x 0\nb 0 y 1\n",
}
BEFORE_THE_EDIT = (
    "find lodging",
    "show cap",
    "verify v1",
    "run --system bm25 -o new-run.jsonl",
    "score run.jsonl -o new-result.json",
    "compare result.json new-run.jsonl",
    "report result.json",
    "calibrate judge.qrels human.qrels",
    "review agreement judge.qrels human.qrels",
    "export flat flat.jsonl",
    "import table sheet.csv",
    "logs log.jsonl",
    "logs log.jsonl --drift",
    "badcase -q Minibar? -w Yes.",
    "add -q Invoice? -a Keep. --quote invoice",
    "vary cap --no-llm --glossary terms.csv",
    "prelabel --judge none",
    "split --dry-run",
    "fmt",
    "lock v2",
    "releases",
)
AFTER_THE_EDIT = (
    "status",
    "check --base HEAD",
    "diff",
    "verify v1",
    "show cap",
    "review list",
    "review decide cap --accept",
    "review apply",
    "review audit",
    "review agreement",
)


def commands(command=command_line, path="goldspan"):
    """Each command with its options, their choices and their defaults."""
    context = click.Context(command)
    yield path
    yield f"{path} needs {[one.opts[-1] for one in command.params if one.required and _is_option(one)]}"
    arguments = [one for one in command.params if not _is_option(one)]
    for one in command.params:
        names = [f"argument {arguments.index(one)}"] if one in arguments else one.opts + one.secondary_opts
        for name in names:
            yield f"{path} {name}" + ("" if getattr(one, "is_flag", False) else " VALUE")
            yield from (f"{path} {name} {choice}" for choice in getattr(one.type, "choices", ()))
            if isinstance(one.default, str | int | float) and one.default:
                yield f"{path} {name} is {one.default} by default"
            if one in arguments and not one.required:
                yield f"{path} {name} is optional"
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), f"{path} {name}")


def _is_option(parameter):
    return isinstance(parameter, click.Option)


def settings():
    """The rows of the reference pages, which are written from the code."""
    reference = Path(goldspan.__file__).parents[2] / "docs/reference"
    for page in ("parameters", "item-fields"):
        text = (reference / f"{page}.md").read_text("utf-8")
        yield from (f"{page} {name}" for name in re.findall(r"(?m)^\| `([^`]+)` \|", text))


def python_names():
    """The public names, the members of the classes, and the place of each parameter."""
    things = {name: getattr(goldspan, name) for name in goldspan.__all__}
    for name, kind in [(name, thing) for name, thing in things.items() if inspect.isclass(thing)]:
        own = (member for base in kind.__mro__ if "goldspan" in base.__module__ for member in vars(base))
        things |= {f"{name}.{member}": getattr(kind, member) for member in own if member[0] != "_"}
    for name, thing in things.items():
        yield f"python {name}"
        if inspect.isroutine(thing):
            for place, one in enumerate(inspect.signature(thing).parameters.values()):
                yield f"python {name}({one.name})" + ("" if one.kind is one.KEYWORD_ONLY else f" at {place}")


def keys(value, path):
    """The path of every key in a JSON value."""
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from keys(inner, f"{path}.{key}")
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from keys(inner, f"{path}[]")


def json_keys(folder):
    """The keys that commands print and stages give, as they work on a copy of `format-1/`."""
    root = shutil.copytree(Path(__file__).with_name("format-1"), folder / "repo")
    for name, text in FILES.items():
        (root / name).write_text(text, "utf-8")
    with contextlib.chdir(root):
        _git("init", "--quiet")
        _git("config", "user.name", "tester")
        _git("config", "user.email", "tester@example.org")
        _commit()
        yield from _run(BEFORE_THE_EDIT)
        _commit()
        document = root / "corpus/travel.md"
        document.write_bytes(document.read_bytes().replace(b"140 EUR", b"160 EUR"))
        yield from _run(AFTER_THE_EDIT)


def _run(lines):
    for stage in STAGES:
        yield from keys(getattr(goldspan, stage)(), f"python {stage}()")
    for file in Path("manifests").glob("[!.]*/*.json"):
        yield from keys(json.loads(file.read_bytes()), f"{file.as_posix()}: ")
    for file in (*Path("manifests").glob("*.jsonl"), *Path("manifests").glob("[!.]*/*.jsonl")):
        yield from keys(list(map(json.loads, file.read_bytes().splitlines())), f"{file.as_posix()}: ")
    for file in Path("manifests").glob("*.parquet"):
        yield from (f"{file.as_posix()}: {column}" for column in pq.read_schema(file).names)
    for line in lines:
        with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.suppress(SystemExit):
            main([*line.split(), "--format", "json"])
        assert out.getvalue(), f"`goldspan {line}` printed nothing"
        yield from keys(json.loads(out.getvalue()), f"json {line}: ")


def _git(*arguments):
    subprocess.run(["git", *arguments], check=True, capture_output=True)


def _commit():
    _git("add", "--all")
    _git("commit", "--message", "Change")


def offered(folder):
    """One line for each thing that a program may rely on."""
    return {*commands(), *settings(), *python_names(), *json_keys(folder)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        found = offered(Path(scratch))
    # A key that has keys of its own needs no line.
    implied = {line.rpartition(".")[0].removesuffix("[]") for line in found}
    sys.stdout.writelines(f"{line}\n" for line in sorted(found - implied))
