"""No output replaces somebody's work."""

import shutil

import pytest

from tests.repository import item

QUOTE = "Lodging in Germany is capped at 140 EUR per night."


@pytest.fixture
def team(library):
    library.put(item("cap", QUOTE, "travel.md"))
    library.write_rows("run.jsonl", [{"id": "cap", "retrieved": [QUOTE]}])
    return library


@pytest.mark.parametrize("command", ["run -o", "score run.jsonl -o", "report run.jsonl -o", "export qrels"])
def test_no_command_replaces_a_file_of_the_repository(team, command):
    team.write("app.py", "def ask(question): ...\n")
    team.write_rows("train.jsonl", [{"question": "Anything?"}])
    team.configure(check={"leakage": {"training_files": ["./train.jsonl"]}})
    team.commit()
    (team.root / "link").symlink_to("params.yaml")
    own = "params.yaml link dvc.yaml .gitignore .git/config stages/remap.py app.py train.jsonl"
    for path in [*own.split(), "corpus/travel.md", "chunks/../testsets/main/dev.jsonl"]:
        before = team.read(path)
        assert "--force" in team.goldspan(*command.split(), path, code=2).err
        assert team.read(path) == before


def test_an_earlier_output_is_replaced_and_force_replaces_all_but_an_input(team):
    for _ in range(2):
        team.goldspan("report", "run.jsonl", "-o", "page.html")
        team.goldspan("export", "flat", "flat.csv")
        team.goldspan("export", "chunks", "chunks.csv")
        team.goldspan("export", "table", "items.xlsx")
        team.commit()
        shutil.rmtree(team.root / ".goldspan")  # As in a new clone.
    team.goldspan("report", "run.jsonl", "-o", "README.md", "--force")
    assert "<html" in team.read("README.md")
    assert "is an input" in team.goldspan("score", "run.jsonl", "-o", "run.jsonl", "--force", code=2).err


@pytest.mark.parametrize("form", ["table", "flat"])
def test_a_sheet_with_edits_is_kept(team, form):
    team.goldspan("export", form, "items.csv")
    team.replace("items.csv", "As stated.", "140 EUR.")
    assert "not imported" in team.goldspan("export", form, "items.csv", code=2).err
    assert "140 EUR." in team.read("items.csv")
    team.goldspan("export", form, "items.csv", "--force")
    assert "As stated." in team.read("items.csv")


def test_a_sheet_is_replaced_once_it_is_imported_or_if_only_the_items_changed(team):
    team.goldspan("export", "table", "items.csv")
    team.put(item("cap", QUOTE, "travel.md", notes="Changed here."))
    team.goldspan("export", "table", "items.csv")
    team.write("items.csv", team.read("items.csv").replace("As stated.", "140 EUR.") + ",A new question?\n")
    team.goldspan("export", "table", "items.csv", code=2)
    team.goldspan("import", "table", "items.csv")
    team.goldspan("export", "table", "items.csv")


def test_a_refused_edit_and_an_experts_own_sheet_are_kept(team):
    team.goldspan("export", "table", "items.csv")
    team.replace("items.csv", QUOTE, "No document says this.")
    team.goldspan("import", "table", "items.csv", code=1)
    team.goldspan("export", "table", "items.csv", code=2)
    team.write("own.csv", "问题,答案\n等待期多久？,九十天\n")
    team.goldspan("export", "table", "own.csv", code=2)


@pytest.mark.parametrize(
    ("path", "command"),
    [
        ("testsets/main/inbox.jsonl", ["add", "-q", "Why?"]),
        ("out.jsonl", ["export", "flat", "out.jsonl"]),
        ("out.jsonl", ["run", "-o", "out.jsonl"]),
        ("manifests/report.html", ["report", "run.jsonl"]),
    ],
)
def test_nothing_writes_through_a_link_into_the_cache_of_dvc(team, path, command):
    cached = team.write(".dvc/cache/files/md5/68/b329da9893e34099c7d8ad5cb9c940", "\n")
    cached.chmod(0o444)
    (link := team.write(path, "")).unlink()
    link.symlink_to(cached)
    team.goldspan(*command)
    assert (cached.read_text(), link.is_symlink(), len(team.read(path)) > 1) == ("\n", False, True)
