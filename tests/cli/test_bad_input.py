"""No bad setting, pattern, date or id gives a traceback. `code=None` fails on a bug's exit code."""

import random
import shlex
import subprocess
import sys
from typing import get_args

import pytest
import yaml
from pydantic import BaseModel

from goldspan.features.sections import all_sections
from tests.llm_server import llm_server
from tests.repository import Repository, item

QUOTE = "Lodging in Germany is capped at 140 EUR per night."
PATTERNS = [
    "[2025-2026]/**",
    "[内部-保密]/**",
    "*[draft-copy]*",
    "[",
    "[[a]]",
    "\\",
    "a\\",
    "!",
    "/",
    "**/",
    "(",
    "#",
]
DATES = [
    "2026-02-30",
    "0000-00-00",
    "9999-12-31T23:59:59-23:59",
    "0001-01-01T00:00+23:59",
    "2026-W01",
    "２０２６-01-01",
]
NAMES = [
    "",
    " ",
    "Size",
    ".",
    "..",
    "../x",
    "/",
    "a/b",
    "a;$(b) c",
    "-x",
    "{0}",
    "%s",
    "a\nb",
    "\0",
    "é" * 300,
    "😀",
    "²",
]
NUMBERS = [0, -1, 0.5, 1, 10**30, 1e308, float("inf"), float("nan"), True, None]
YAML = [
    "2026-02-30",
    "2026-06-01",
    "&a [*a]",
    "!!bool maybe",
    "!!timestamp x",
    "!!int ''",
    "!!binary /w==",
    "!!set {a}",
]
YAML += ["{[a]: b}", "{1: 2}", "9" * 5000, '"\\ud800"', "{2026-06-01: a}", "!!python/name:a", "=", "{<<: 1}"]
TEXTS = [*PATTERNS, *DATES, *NAMES]
BY_SECTION = {
    "chunking": "show cap",
    "corpus": "find lodging",
    "llm": "synth --size 1",
    "logs": "logs log.jsonl --size 1",
    "prelabel": "prelabel",
    "release": "lock v1",
    "review": "review list",
    "scoring": "score run.jsonl",
    "split": "split --dry-run",
}


@pytest.fixture
def team(library, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")  # Some settings name a model.
    if hub := sys.modules.get("huggingface_hub.constants"):
        monkeypatch.setattr(hub, "HF_HUB_OFFLINE", True)
    library.put(item("cap", QUOTE, "travel.md", created_at="2026-01-01"))
    library.write_rows("run.jsonl", [{"id": "cap", "retrieved": [QUOTE], "answer": "140 EUR"}])
    library.write_rows("log.jsonl", [{"question": "What is the hotel cap?"}])
    library.commit()
    with llm_server(lambda request: {}):
        yield library


def setting_names(kind):
    for name, field in kind.model_fields.items():
        yield [name]
        for inner in (field.annotation, *get_args(field.annotation)):
            if isinstance(inner, type) and issubclass(inner, BaseModel):
                yield from ([name, *path] for path in setting_names(inner))


def odd_value(draw):
    text, number = draw.choice(TEXTS), draw.choice(NUMBERS)
    return draw.choice(
        [text, text, number, number, [text], [number], {text: [text]}, {text: number}, {text: text}]
    )


def with_setting(path, value):
    return f"format_version: 2\n{': {'.join(path)}: {value}{'}' * (len(path) - 1)}\n"


@pytest.mark.parametrize("section", all_sections())
def test_settings(team, section, rounds=2):
    draw = random.Random(section)
    for path in [[], *setting_names(all_sections()[section])] * rounds:
        dumped = yaml.safe_dump([odd_value(draw)], default_flow_style=True, width=10**6).strip()[1:-1]
        team.write(
            "params.yaml", with_setting([section, *path], draw.choice([dumped] * 5 + [draw.choice(YAML)]))
        )
        if team.goldspan("check", code=None).code != 2:
            team.goldspan(*BY_SECTION.get(section, "status").split(), code=None)


@pytest.mark.parametrize("value", YAML, ids=range(len(YAML)))
def test_odd_yaml(team, value):
    for path in (["ours"], ["access", "scopes"], ["check", "leakage", "cutoff"]):
        team.write("params.yaml", with_setting(path, value))
        team.goldspan("check", code=None)


def test_patterns(team):
    draw = random.Random(0)
    for pattern in PATTERNS + ["".join(draw.choices("[]!^-\\*?/az9内 ", k=5)) for _ in range(25)]:
        team.configure(access={"scopes": {pattern: ["a"]}}, corpus={"exclude": [pattern]})
        team.goldspan("check", code=None)


def test_dates(team):
    for date in DATES:
        team.configure(check={"leakage": {"cutoff": date}})
        team.goldspan("check", code=None)
        team.git("restore", ".")
        team.write_rows(
            "log.jsonl", [{"question": "What is the hotel cap?", "timestamp": date, "created_at": date}]
        )
        for command in ("logs log.jsonl --size 1", "import table log.jsonl"):
            team.goldspan(*command.split(), code=None)
        team.put(item("dated", QUOTE, "travel.md", created_at=date), split="holdout", pin=False)
        team.goldspan("check", code=None)
        team.git("restore", ".")


@pytest.mark.parametrize(
    "command",
    [
        "show -- X",
        "add -q Why? --id X",
        "add -q Why? --quote Lodging --doc X",
        "review decide --accept -- X",
        "lock -- X",
        "verify -- X",
        "diff -- X",
        "check --base X",
        "split --testset X",
        "score run.jsonl --judge X",
        "export flat -- X",
    ],
)
def test_ids_and_names(team, command):
    # No argument can hold NUL, and an export to `..` or `/` would leave the test's folder.
    names = [
        name for name in NAMES if name != "\0" and not ("export" in command and name.startswith(("..", "/")))
    ]
    for name in names:
        team.goldspan(*(name if word == "X" else word for word in command.split()), code=None)


def test_a_suggested_command_quotes_the_id(team):
    team.goldspan("add", "-q", "Why?", "--id", name := "a;$(b) c")
    assert (
        f"goldspan show {shlex.quote(name)}`" in team.goldspan("add", "-q", "How?", "--id", name, code=2).err
    )


@pytest.mark.parametrize(
    "answer", ["Cut off \\ud83d", "\\\\ud83d \\ud83d\\ude00", "9" * 1_100_000], ids=range(3)
)
def test_an_odd_answer_is_scored(team, answer):
    team.put(item("cap", QUOTE, "travel.md", key_points=[{"amount": 140}]))
    team.write("run.jsonl", f'{{"id": "cap", "retrieved": [], "answer": "{answer}"}}\n')
    assert team.goldspan("score", "run.jsonl", "--format", "json").json["items"][0]["metrics"]["pass"] == 0


def test_find_names_what_it_could_not_read(team):
    team.write("corpus/broken.md", b"\xff\xfe\x00")
    assert "cannot be read: broken.md" in team.goldspan("find", QUOTE, "--limit", 1).err


def test_a_closed_standard_output_is_no_bug(team):
    done = subprocess.run(
        ["sh", "-c", '"$0" -m goldspan fmt >&-', sys.executable], cwd=team.root, check=False
    )
    assert done.returncode == 0


def test_the_params_of_another_project_are_passed_over(team, tmp_path):
    other = Repository(tmp_path / "other")
    other.write("params.yaml", "train: {epochs: 3}\n")
    assert "no-repository" in other.goldspan("add", "-q", "Why?", code=2).err
    assert [path.name for path in other.root.iterdir()] == ["params.yaml"]
    team.write("model/params.yaml", "train: {epochs: 3}\n")
    team.write("params.yaml", "")
    project = Repository(team.root / "model").project
    assert (project.root, project.format_version) == (team.root, 1)


def test_a_stage_that_is_stopped_while_it_loads_prints_no_traceback():
    script = "import goldspan; goldspan.run_stage; raise KeyboardInterrupt"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert done.returncode and not done.stderr
