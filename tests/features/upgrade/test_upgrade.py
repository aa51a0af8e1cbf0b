import json
import shutil

import pyarrow.parquet as pq
import pytest

from goldspan.features.pipeline.init import template_files
from goldspan.features.upgrade import init_files
from goldspan.services.repository.templates import top_files
from goldspan.services.testset.files import load_testset
from tests.compatibility.office import UNDER_REVIEW, office_repository, restore_locked_corpus
from tests.features.review.team import queue, review
from tests.repository import Repository

MAP = "testsets/main/upgraded-digests.jsonl"
HOLDOUT = "testsets/main/holdout.jsonl"
HIDDEN = "interns"


@pytest.fixture
def old(tmp_path):
    return office_repository(tmp_path / "repo")


@pytest.fixture(scope="module")
def upgraded_once(tmp_path_factory, isolated_environment):
    repo = office_repository(tmp_path_factory.mktemp("upgraded"))
    return repo.root, repo.goldspan("upgrade", "--format", "json").json


@pytest.fixture
def new(upgraded_once, tmp_path):
    """Upgraded in the working tree; HEAD has format 1."""
    return Repository(shutil.copytree(upgraded_once[0], tmp_path / "new"))


def items(repo):
    return {
        key: (split, row) for split in ("inbox", "dev", "holdout") for key, row in repo.items(split).items()
    }


def errors(repo, *arguments):
    found = repo.goldspan("check", *arguments, "--format", "json", code=None).json["findings"]
    return {finding["code"] for finding in found if finding["severity"] == "error"}


def differing(repo):
    found = repo.goldspan("verify", "--format", "json", code=None).json
    return [one["name"] for one in (*found["items"], *found["documents"], *found["chunking"])]


def test_only_what_holds_is_pinned_again_and_no_change_is_hidden(old, new, upgraded_once):
    before, after, resolved = items(old), items(new), new.resolve()
    assert {key: split for key, (split, _) in after.items()} == {key: s for key, (s, _) in before.items()}
    assert {key for key, row in resolved.items() if row["state"] == "review"} == {*UNDER_REVIEW, HIDDEN}
    told = upgraded_once[1]["testsets"]["main"]
    assert (told["under_review"], told["newly_under_review"]) == (sorted(UNDER_REVIEW), [HIDDEN])
    for key in {*UNDER_REVIEW, HIDDEN}:
        assert after.pop(key) == before[key]
    assert all(span["context"]["reading"] for _, row in after.values() for span in row.get("evidence", ()))
    assert {span["verdict"] for key in after for span in resolved[key]["evidence"]} == {"unchanged"}
    verdicts = {
        row["id"]: row["evidence"][0]["verdict"] for row in old.rows("resolved.jsonl") if row["evidence"]
    }
    assert all(resolved[key]["evidence"][0]["verdict"] == verdicts[key] for key in UNDER_REVIEW)


def test_quotes_land_on_the_same_words_in_the_new_text(new):
    spans = {key: row["evidence"][0] for key, (_, row) in items(new).items() if "evidence" in row}
    paid = " ".join(spans["paid"]["quote"].split())
    assert (
        paid.startswith("Approved claims") and "salary, to the account" in paid and paid.endswith("may be.")
    )
    assert spans["paris"]["start_char"] == new.project.corpus.text("hotels.docx").rindex("28 EUR")
    assert spans["wedding"]["quote"] == "员工结婚可以享受十天婚假。"


def test_a_dry_run_tells_the_same_and_a_second_run_does_nothing(old, new, upgraded_once):
    assert old.goldspan("upgrade", "--dry-run", "--format", "json").json == upgraded_once[1] | {
        "dry_run": True
    }
    assert "merge the new version of goldspan first" in old.goldspan("upgrade", "--dry-run").out
    assert old.git("status", "--porcelain") == ""
    new.commit()
    assert new.git("show", "--name-only", "--format=").split() == upgraded_once[1]["files"]
    assert "Nothing to do" in new.goldspan("upgrade").out
    assert new.git("status", "--porcelain") == ""


def test_the_listed_chunk_ids_are_those_that_change(old, new, upgraded_once):
    new.resolve()
    before = {row["chunk_id"] for row in old.rows("chunks.jsonl")}
    after = set(pq.read_table(new.root / "manifests/chunks.parquet")["chunk_id"].to_pylist())
    told = upgraded_once[1]
    assert {name for one in told["chunks"] for name in one["removed"]} == before - after
    assert {name for one in told["chunks"] for name in one["added"]} == after - before != set()
    assert told["new_documents"] == ["trains.csv"]


def test_the_lock_carries_over_and_nothing_stored_is_rewritten(old):
    restore_locked_corpus(old)
    old.commit()
    old.goldspan("upgrade")
    assert old.git("diff", "--", "testsets/main/releases", "testsets/main/reviews.jsonl") == ""
    assert differing(old) == []
    assert errors(old, "--base", "HEAD") == set()
    assert "matches the holdout" in old.goldspan("releases").out
    old.commit()
    old.write_rows("run.jsonl", [{"id": "paid", "retrieved": []}])
    old.goldspan("score", "run.jsonl", "--split", "holdout")
    assert errors(old, "--base", "HEAD") == set()
    old.replace(HOLDOUT, "With the next salary.", "In cash.")
    assert (differing(old), errors(old, "--base", "HEAD")) == (["paid"], {"holdout-changed"})


def test_what_differed_from_the_release_still_differs(old, new):
    assert differing(new) == differing(old) == ["hotels.docx", "trains.md"]
    assert errors(new, "--base", "HEAD") == set()


@pytest.mark.parametrize("merged", [False, True])
def test_a_forged_map_fails(new, merged):
    if merged:
        new.commit()
    new.replace(HOLDOUT, "With the next salary.", "In cash.")
    forged = load_testset(new.project).entry("paid").item.digest
    rows = [
        row | {"new": forged} if (row["kind"], row["name"]) == ("item", "paid") else row
        for row in new.rows(MAP)
    ]
    new.write_rows(MAP, rows)
    assert "holdout-changed" not in errors(new)
    assert errors(new, "--base", "HEAD") == {"digest-map-changed", "holdout-changed"}


def test_an_edit_of_the_holdout_before_upgrading_is_not_carried(old):
    old.replace(HOLDOUT, "With the next salary.", "In cash.")
    old.goldspan("upgrade")
    assert errors(old, "--base", "HEAD") == {"holdout-changed"}


def test_a_lock_in_the_same_change_passes(old):
    restore_locked_corpus(old)
    old.commit()
    old.replace(HOLDOUT, "With the next salary.", "With the salary.")
    old.goldspan("lock", "v2")
    old.goldspan("upgrade")
    assert errors(old, "--base", "HEAD") == set()


def test_labels_and_audits_that_were_begun_can_be_finished(old, new, upgraded_once):
    assert upgraded_once[1]["testsets"]["main"]["answers_lost"] == []
    before, after = queue(old), queue(new)
    assert {key: after[key]["seen"] for key in before} == {key: row["seen"] for key, row in before.items()}
    review(new, "decide", "records", "--accept", by="bo")
    assert "status" not in new.items("inbox")["records"]
    review(new, "decide", "receipts", "--accept", by="bo")
    assert review(new, "audit", "--batch", "first", "--format", "json").json["state"] == "passed"


def test_items_under_review_are_settled_afterwards_and_the_lock_holds(new):
    review(new, "decide", *sorted(UNDER_REVIEW), "--accept", by="bo")
    resolved = new.resolve()
    assert {resolved[key]["state"] for key in UNDER_REVIEW} == {"ok"}
    [cap] = new.items()["cap"]["evidence"]
    assert (cap["quote"][-21:], cap["context"]["reading"]) == ("at 150 EUR per night.", "seen")
    new.goldspan("verify", "--items-only")


def test_an_old_pin_holds_again_once_the_edit_is_undone(new):
    restore_locked_corpus(new)
    resolved = new.resolve()
    assert {resolved[key]["state"] for key in UNDER_REVIEW - {"records"}} == {"ok"}
    assert resolved["bag"]["evidence"][0]["text"] == "One suitcase of up to 23 kg is paid for."


def test_files_from_init_are_updated_unless_edited(old, monkeypatch):
    newer = {path: text + b"# newer\n" for path, text in init_files.template_layer("repository").items()}
    monkeypatch.setattr(init_files, "template_layer", lambda layer: newer | {"judges/README.md": b"New.\n"})
    old.write("Makefile", old.read("Makefile") + "ours:\n")
    old.write("stages/remap.py", old.read("stages/remap.py").replace("\n", "\r\n"))
    (old.root / "README.md").unlink()
    params = old.read("params.yaml")
    assert old.goldspan("upgrade", "--format", "json").json["kept"] == ["Makefile"]
    assert old.read("Makefile").endswith("ours:\n") and not (old.root / "README.md").exists()
    assert all(
        old.read(path).endswith("# newer\n") for path in ("dvc.yaml", "stages/remap.py", "pyproject.toml")
    )
    assert '"goldspan==0.1.0"' in old.read("pyproject.toml") and old.read("judges/README.md") == "New.\n"
    assert old.read("params.yaml") == params.replace("format_version: 1", "format_version: 2")


def test_inside_another_python_project_the_workflow_gets_a_pin_of_its_own(old):
    old.write("pyproject.toml", theirs := '[project]\nname = "shop"\ndependencies = ["goldspan-like"]\n')
    assert old.goldspan("upgrade", "--format", "json").json["kept"] == []
    assert (
        old.read("goldspan-requirements.txt").startswith("goldspan") and old.read("pyproject.toml") == theirs
    )


def test_an_untouched_repository_gets_what_init_writes_today(new):
    today = template_files(example=False) | top_files("github")
    own = [path for path, text in today.items() if text and path not in ("params.yaml", "pyproject.toml")]
    assert {path: new.read(path) for path in own} == {path: today[path].decode() for path in own}


@pytest.mark.parametrize("line", ["", '\ufeff"format_version" : "1"  # ours\r\n'])
def test_the_format_is_raised_however_it_was_written(repo, line):
    repo.replace("params.yaml", "format_version: 2\n", line)
    repo.goldspan("upgrade")
    assert repo.project.format_version == 2 and ("# ours" in repo.read("params.yaml")) == bool(line)


def test_a_file_that_cannot_be_read_stops_it_before_anything_is_written(old):
    old.write("corpus/prices.json", "{ unfinished")
    old.commit()
    assert "corpus/prices.json" in old.goldspan("upgrade", code=2).err
    assert old.git("status", "--porcelain") == ""


def test_status_says_what_upgrading_would_gain(old, new):
    shown = old.goldspan("status").out
    assert "goldspan upgrade" in shown and "trains.csv" in shown and "3 Word, PDF or HTML files" in shown
    assert "upgrade" not in new.goldspan("status").out


@pytest.mark.slow
@pytest.mark.parametrize("edit", ["", "# ours\n"])
def test_dvc_runs_the_old_pipeline_and_runs_it_again_after_the_upgrade(old, edit):
    old.write("dvc.yaml", old.read("dvc.yaml") + edit)
    old.spawn("init", "--quiet", module="dvc")
    old.spawn("repro", "remap")
    old.goldspan("upgrade")
    assert "manifest" in json.loads(old.spawn("status", "--json", module="dvc").out)
    old.spawn("repro", "remap")
    assert old.goldspan("status", "--format", "json").json["up_to_date"]
