"""Locking a holdout, and every way of tampering with it, on real git branches."""

import json

import pytest

import goldspan
from goldspan.core.model.record import digest_of
from goldspan.core.model.release import holdout_digests
from goldspan.services.manifest.parquet import Manifest
from goldspan.services.testset.files import load_testset
from goldspan.services.testset.releases import matching_release
from tests.features.check.helpers import HOLDOUT, RECEIPTS, V1, branch, check, codes, edit, found, remove
from tests.repository import Repository

MEALS = "corpus/expenses/meals.md"


@pytest.fixture
def locked(example):
    """On a branch of a main that has v1."""
    example.goldspan("lock", "v1")
    branch(example)
    return example


def release(repo, version="v1"):
    return json.loads(repo.read(V1.replace("v1", version)))


def rewrite(repo, version="v1", **fields):
    repo.write(V1.replace("v1", version), json.dumps(release(repo, version) | fields))


def tamper(repo):
    edit(repo, "appeal", "holdout", ground_truth_answer="随时都可以。")


def forge(repo):
    items = holdout_digests(load_testset(repo.project))
    rewrite(repo, items=items, digests=release(repo)["digests"] | {"holdout": digest_of(items)})


def lock_anew(repo):
    (repo.root / V1).unlink()
    repo.goldspan("lock", "v1")


def unnamed_successor(repo):
    repo.goldspan("lock", "v2")
    rewrite(repo, "v2", supersedes=[])


def inactive_successor(repo):
    repo.goldspan("lock", "v2")
    rewrite(repo, "v2", status="dev")


def outdated_successor(repo):
    repo.goldspan("lock", "v2")
    edit(repo, "appeal", "holdout", ground_truth_answer="都不行。")


def rename_testset(repo):
    (repo.root / "testsets/main").rename(repo.root / "testsets/other")
    (repo.root / V1.replace("main", "other")).unlink()


def test_a_release_records_what_was_locked(example):
    example.goldspan("lock", "v1", "--based-on-model", "model-7", "--notes", "首个版本")
    written = release(example)
    expected = {"id": "v1", "status": "active", "size": 12, "based_on_model": "model-7", "notes": "首个版本"}
    assert expected.items() <= written.items()
    assert (written["data_sources"], list(written["items"])) == (
        {"synthetic": 12},
        list(example.items("holdout")),
    )
    goldspan.build_manifest(example.root)
    assert written["digests"]["corpus"] == Manifest(example.root / "manifests").corpus_digest
    assert matching_release(example.project, "main", load_testset(example.project)).id == "v1"
    assert check(example, "--base", "main", code=0)["findings"] == []
    tamper(example)
    assert matching_release(example.project, "main", load_testset(example.project)) is None


@pytest.mark.parametrize(
    "change",
    [
        tamper,
        lambda repo: edit(repo, "appeal", "holdout", status="retired"),
        lambda repo: repo.put(RECEIPTS, split="holdout"),
        lambda repo: remove(repo, "appeal", "holdout"),
        lambda repo: repo.put(remove(repo, "appeal", "holdout")),
        lambda repo: (repo.root / HOLDOUT).unlink(),
    ],
    ids=["edit", "retire", "add", "remove", "move", "delete"],
)
def test_changing_a_locked_holdout_fails(locked, change):
    change(locked)
    locked.commit()
    assert (
        codes(check(locked, code=1)) == codes(check(locked, "--base", "main", code=1)) == {"holdout-changed"}
    )
    locked.goldspan("verify", code=1)


@pytest.mark.parametrize(
    ("cover_up", "also"),
    [
        (forge, "release-changed"),
        (lock_anew, "release-changed"),
        (lambda repo: rewrite(repo, items={}), "release-invalid"),
        (lambda repo: repo.write(V1, "{"), "release-invalid"),
        (lambda repo: (repo.root / V1).unlink(), "release-deleted"),
        (rename_testset, "release-deleted"),
        (lambda repo: repo.goldspan("releases", "v1", "--status", "deprecated"), None),
        (lambda repo: repo.goldspan("releases", "v1", "--status", "dev"), None),
        (lambda repo: repo.configure(check={"severity": {"holdout-changed": "off"}}), None),
        (lambda repo: rewrite(repo, supersedes=["v1"]), "release-changed"),
        (unnamed_successor, None),
        (inactive_successor, None),
        (outdated_successor, None),
    ],
)
def test_a_pull_request_cannot_approve_itself(locked, cover_up, also):
    tamper(locked)
    cover_up(locked)
    locked.commit()
    assert codes(check(locked, "--base", "main", code=1)) == {"holdout-changed", also} - {None}


def test_a_release_may_change_its_status_and_nothing_else(locked):
    locked.goldspan("releases", "v1", "--status", "deprecated")
    assert check(locked, "--base", "main", code=0)["changes"][0]["releases"] == [
        "v1 goes from active to deprecated"
    ]
    rewrite(locked, notes="Rewritten.")
    assert codes(check(locked, "--base", "main", code=1)) == {"release-changed"}


def test_a_stale_holdout_answer_is_mended_under_a_new_release(locked):
    locked.replace(MEALS, "70 EUR per guest", "85 EUR per guest")
    locked.commit()
    assert ("evidence-review", "customer-dinner") in found(check(locked, "--base", "main", code=1))
    assert "[release-under-review]" in locked.goldspan("lock", "v2", code=1).out
    for split in ("dev", "holdout"):
        path = f"testsets/main/{split}.jsonl"
        locked.write(
            path,
            locked.read(path).replace("70 EUR per", "85 EUR per").replace('"amount": 70,', '"amount": 85,'),
        )
    locked.goldspan("fmt", "--repin", "customer-dinner")
    assert found(check(locked, "--base", "main", code=1)) == [("holdout-changed", "customer-dinner")]
    locked.goldspan("lock", "v2")
    locked.commit()
    (summary,) = check(locked, "--base", "main", code=0)["changes"]
    assert (summary["effects"][0]["id"], summary["effects"][0]["outcome"]) == ("customer-dinner", "mended")
    check(locked, code=0)
    listed = locked.goldspan("releases", "--format", "json").json
    assert [(r["id"], r["status"], r["supersedes"], r["matches_holdout"]) for r in listed] == [
        ("v1", "deprecated", [], False),
        ("v2", "active", ["v1"], True),
    ]


def test_one_change_may_deprecate_first_and_lock_twice(locked):
    locked.goldspan("releases", "v1", "--status", "deprecated")
    tamper(locked)
    locked.goldspan("lock", "v2")
    locked.put(RECEIPTS, split="holdout")
    locked.goldspan("lock", "v3")
    check(locked, "--base", "main", code=0)


def test_rechunking_and_harmless_edits_leave_the_item_lock_whole(locked):
    locked.configure(chunking={"size": 300})
    locked.replace(MEALS, "## 3. Entertaining", "\n\n## 3. Entertaining")
    (locked.root / "corpus/travel.md").rename(locked.root / "corpus/trips.md")
    edit(locked, "appeal", "holdout", notes="Notes are no part of the digest.")
    check(locked, code=0)
    check(locked, "--base", "main", code=0)
    locked.goldspan("verify", "--items-only")
    result = locked.goldspan("verify", "v1", "--format", "json", code=1).json
    assert result["items"] == []
    assert [(one["name"], one["kind"]) for one in result["documents"]] == [
        ("expenses/meals.md", "changed"),
        ("travel.md", "removed"),
        ("trips.md", "added"),
    ]
    assert result["chunking"] == [{"name": "chunking.size", "kind": "changed", "detail": "600 to 300"}]


def test_verify_names_the_fields(locked):
    locked.goldspan("verify")
    tamper(locked)
    locked.put(remove(locked, "abroad", "holdout"))
    said = locked.goldspan("verify", code=1).out
    assert "changed appeal (ground_truth_answer)" in said
    assert "removed abroad (now in dev)" in said


def test_model_labels_need_the_bases_leave(example):
    example.configure(release={"allow_model_labels": False})
    branch(example)
    assert "[release-model-label]" in example.goldspan("lock", "v1", code=1).out
    assert not (example.root / V1).exists()
    example.configure(release={"allow_model_labels": True})
    example.goldspan("lock", "v1")
    assert codes(check(example, "--base", "main", code=1)) == {"release-model-label"}


def test_a_dev_release_is_not_enforced(example):
    example.goldspan("lock", "draft", "--status", "dev")
    branch(example)
    tamper(example)
    check(example, "--base", "main", code=0)


def test_a_release_is_never_overwritten(locked):
    before = locked.snapshot()
    assert "exists already" in locked.goldspan("lock", "v1").out
    assert "[release-exists]" in locked.goldspan("lock", "V1", code=2).err
    assert locked.snapshot() == before
    tamper(locked)
    assert "[release-exists]" in locked.goldspan("lock", "v1", code=2).err


@pytest.mark.parametrize("version", ["../v1", "a/b", "-v1", "con", "v1.", "a..b", "v 1", "v1\n", ""])
def test_a_version_is_a_plain_name(example, version):
    assert "[bad-name]" in example.goldspan("lock", "--", version, code=2).err
    example.goldspan("verify", "--", version, code=2)
    assert example.git("status", "--porcelain") == ""


def test_an_empty_holdout_is_not_locked(repo):
    assert "[empty-holdout]" in repo.goldspan("lock", "v1", code=1).out


def test_the_tag_holds_the_release_and_what_it_locks(example):
    tamper(example)
    assert "[uncommitted]" in example.goldspan("lock", "v1", "--tag", code=2).err
    example.commit()
    example.git("tag", "v0")
    assert "[tag-exists]" in example.goldspan("lock", "v0", "--tag", code=2).err
    example.write("README.md", "Unrelated.\n")
    example.goldspan("lock", "v1")
    for _ in range(2):
        example.goldspan("lock", "v1", "--tag")
    assert example.git("show", f"v1:{V1}") == example.read(V1)
    assert example.git("status", "--porcelain") == " M README.md\n"


def test_an_old_release_is_exported_with_its_own_corpus(locked, tmp_path):
    locked.replace(MEALS, "70 EUR per guest", "85 EUR per guest")
    remove(locked, "customer-dinner", "holdout")
    locked.configure(chunking={"size": 300})
    locked.commit()
    locked.goldspan("releases", "v1", "--export", tmp_path / "v1")
    old = Repository(tmp_path / "v1")
    old.goldspan("verify", "v1")
    assert old.resolve()["customer-dinner"]["state"] == "ok"
    (old.root / MEALS).unlink()  # As if the export had been killed.
    locked.goldspan("releases", "v1", "--export", old.root)
    old.goldspan("verify", "v1")
    assert "[not-empty]" in locked.goldspan("releases", "v1", "--export", locked.root, code=2).err


def test_an_export_says_where_no_commit_has_the_locked_corpus(example, tmp_path):
    example.goldspan("lock", "v1")
    example.write("corpus/late.md", "Added between the lock and its commit.\n")
    example.commit()
    assert "added late.md" in example.goldspan("releases", "v1", "--export", tmp_path / "v1", code=1).out


def test_an_export_has_the_judges_that_its_settings_may_name(example, tmp_path):
    example.write("judges/ours/judge.json", "{}\n")
    example.goldspan("lock", "v1")
    example.commit()
    example.goldspan("releases", "v1", "--export", tmp_path / "v1")
    assert (tmp_path / "v1/judges/ours/judge.json").is_file()
