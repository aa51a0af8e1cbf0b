"""Connecting, pulling and updating documents that live elsewhere."""

import shutil

import pytest

from goldspan.features.source import SourceRequest, plan_import
from tests.features.source.helpers import HOTEL, add_submodule, raise_cap
from tests.repository import Repository, item

POINTER = """deps:
- path: policies
  repo: {url: '%s', rev_lock: %s}
outs:
- {md5: cc96ac0834e6d0c2873951f018203df6.dir, hash: md5, nfiles: 4, path: corpus}
"""


@pytest.mark.parametrize(
    ("address", "folder", "url", "inside"),
    [
        ("https://example.org/team/handbook", "docs/en/", "https://example.org/team/handbook", "docs/en"),
        ("git@example.org:team/handbook.git", None, "git@example.org:team/handbook.git", "."),
        ("{tmp}/handbook/policies", None, "file://{tmp}/handbook", "policies"),
        ("{tmp}/handbook", "policies\\board", "file://{tmp}/handbook", "policies/board"),
        ("{tmp}/handbook/untracked", None, "{tmp}/handbook/untracked", None),
    ],
)
def test_the_kind_of_source_is_known_by_its_address(handbook, tmp_path, address, folder, url, inside):
    handbook.write("untracked/a.md", "Text.")
    plan = plan_import(tmp_path / "new", SourceRequest(address.format(tmp=tmp_path), folder))
    assert (plan.url, plan.folder) == (url.format(tmp=tmp_path), inside)


def test_a_folder_of_the_same_git_repository_is_named_by_a_relative_path(handbook):
    assert (
        plan_import(handbook.root / "eval", SourceRequest(str(handbook.root / "policies"))).url
        == "../policies"
    )


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--corpus missing", "no such folder"),
        ("--corpus .", "into itself"),
        ("--corpus https://me:key@localhost/a.git", "contains a login"),
        ("--corpus ftp://localhost/a", "cannot import from"),
        ("--corpus policies --corpus-folder ../x", "leaves the source"),
        ("--corpus policies --corpus-rev main", "no git repository"),
        ("--corpus policies --example", "a corpus of its own"),
        ("--corpus-folder policies", "--corpus SOURCE"),
    ],
)
def test_a_source_that_cannot_work_is_refused_before_anything_is_written(handbook, arguments, said):
    assert said in handbook.goldspan("init", "new", *arguments.split(), code=2).err
    assert not (handbook.root / "new").exists()


def test_a_bucket_needs_its_plug_in(tmp_path, monkeypatch):
    module = "goldspan.features.source.connect"
    monkeypatch.setitem(vars(__import__(module, fromlist=["find_spec"])), "find_spec", {"dvc_s3": True}.get)
    plan = plan_import(tmp_path, SourceRequest("s3://papers/", "hr"))
    assert (plan.url, plan.folder, plan.plug_in) == ("s3://papers/hr", None, "dvc-s3")
    assert (
        "pip install dvc-gs" in Repository(tmp_path).goldspan("init", "--corpus", "gs://papers", code=2).err
    )


def test_documents_that_are_there_are_never_replaced(library, handbook):
    assert "is not empty" in library.goldspan("init", "--corpus", handbook.root, code=2).err
    assert "comes from no source" in library.goldspan("corpus", "update", code=2).err


@pytest.mark.slow
def test_updating_an_import_loses_nothing(repo, handbook):
    repo.commit()
    repo.goldspan("init", "--corpus", handbook.root, "--corpus-folder", "board", code=2)
    repo.goldspan("init", "--corpus", handbook.root, "--corpus-folder", "policies")
    repo.put(HOTEL, split="holdout")
    repo.commit()
    handbook.write("README.md", "Not a policy.\n")
    handbook.commit()
    raise_cap(handbook)
    assert "up to date" in repo.goldspan("corpus", "update").out
    assert repo.git("status", "--porcelain") == ""

    repo.write("corpus/mine.md", "My own note.\n")
    assert "corpus/mine.md" in repo.goldspan("corpus", "update", code=2).err
    assert "corpus/mine.md" in repo.goldspan("lock", "v1", code=2).err
    handbook.commit()
    assert "1 needs review" in repo.goldspan("corpus", "update", "--force").out

    repo.git("stash", "--quiet")
    assert "goldspan corpus pull" in repo.goldspan("status").err
    repo.git("stash", "pop", "--quiet")

    handbook.git("mv", "policies", "rules")
    handbook.commit()
    assert "still has the folder" in repo.goldspan("corpus", "update", code=2).err
    assert "160 EUR" in repo.read("corpus/travel.md")
    for gone in (handbook.root, repo.root / ".dvc/cache", repo.root / "corpus"):
        shutil.rmtree(gone)
    assert "git cannot read file://" in repo.goldspan("corpus", "pull", code=2).err


def test_a_submodule_is_named_in_errors_and_in_the_release(repo, handbook, tmp_path):
    add_submodule(repo, handbook)
    repo.put(HOTEL, split="holdout")
    repo.commit()
    first = handbook.git("rev-parse", "HEAD").strip()
    [source] = repo.goldspan("lock", "v1", "--format", "json").json["release"]["sources"]
    assert (source["path"], source["url"], source["revision"]) == ("handbook", str(handbook.root), first)
    assert first[:12] in repo.goldspan("releases").out
    raise_cap(repo, "corpus")
    assert "handbook/policies/travel.md" in repo.goldspan("corpus", "update", code=2).err

    repo.git("clone", "--quiet", ".", tmp_path / "clone")
    clone = Repository(tmp_path / "clone")
    assert "merges testset files by id" in clone.goldspan("init").out
    assert clone.git("status", "--porcelain") == ""
    assert "git submodule update --init" in clone.goldspan("status", code=2).err
    clone.goldspan("corpus", "pull")
    assert "1 ok" in clone.goldspan("status").out


def test_a_missing_submodule_beside_other_documents_is_no_deletion(library, handbook):
    library.git("submodule", "add", "--quiet", handbook.root, "corpus/hr")
    library.commit()
    library.git("submodule", "deinit", "--quiet", "corpus/hr")
    assert "corpus/hr" in library.goldspan("check", code=2).err


def test_an_import_that_is_not_pulled_names_its_own_remedy(repo, tmp_path):
    repo.write("corpus.dvc", POINTER % (tmp_path, "a" * 40))
    repo.write(
        ".dvc/cache/files/md5/cc/96ac0834e6d0c2873951f018203df6.dir", '[{"relpath": "a.md", "md5": "0"}]'
    )
    said = repo.goldspan("status", code=2).err
    assert "goldspan corpus pull" in said and "dvc add" not in said


@pytest.mark.parametrize(
    ("path", "old", "new", "trust"),
    [
        ("corpus.dvc", "handbook", "other", True),
        ("corpus.dvc", "path: policies", "path: salaries", True),
        ("corpus.dvc", "path: corpus", "path: ../elsewhere", True),
        ("corpus.dvc", "outs:", "wdir: ..\nouts:", True),
        ("chunks.dvc", "path: corpus", "path: chunks", False),
        (".dvc/config.local", "", "", True),
        (".lfsconfig", "", "", False),
    ],
)
def test_a_change_cannot_choose_what_ci_fetches(repo, tmp_path, path, old, new, trust):
    repo.write("corpus.dvc", pointer := POINTER % (tmp_path / "handbook", "a" * 40))
    repo.commit()
    repo.write(path, pointer.replace(old, new))
    repo.git("add", "--force", path)
    said = repo.goldspan("corpus", "pull", "--base", "main", *["--trust-first"] * trust, code=2).err
    assert path in said and "new-address" in said


@pytest.mark.parametrize("pointer", ["outs: 3", "outs: [1]", "outs: [{nfiles: x}]", "deps: [{}]", "deps: 1"])
def test_a_broken_pointer_is_named(library, pointer):
    library.write("corpus.dvc", pointer)
    assert "bad-pointer" in library.goldspan("check", code=2).err


def test_a_change_cannot_move_a_submodule(repo, handbook):
    add_submodule(repo, handbook)
    repo.commit()
    repo.replace(".gitmodules", str(handbook.root), str(handbook.root.with_name("other")))
    assert "new-address" in repo.goldspan("corpus", "pull", "--base", "main", "--trust-first", code=2).err


def test_a_preview_blames_a_change_only_for_its_own_edits(library, handbook):
    claim = item("claim", "must reach the finance team within 30 days", "claims.md")
    board = item("board", "Directors may spend 900 EUR per night on lodging in Zanzibar.", "board/pay.md")
    library.put(HOTEL, claim, board | {"asker": {"scopes": ["board"]}})
    shutil.rmtree(library.root / "corpus")
    raise_cap(handbook)
    handbook.commit()

    def preview(*more, folder="policies", code):
        done = library.goldspan("corpus", "preview", handbook.root / folder, *more, code=code)
        return done.out + done.err

    handbook.replace("policies/travel.md", "# Travel\n\n", "# Travel\n\n\n")
    assert "sends no item to review" in (said := preview(code=0)) and "hotel" not in said
    handbook.replace("policies/claims.md", "30 days", "20 days")
    handbook.replace("policies/board/pay.md", "900", "950")
    said = preview("--format", "markdown", code=1)
    assert "sends 2 items to review" in said and "20 days" in said and "Zanzibar" not in said
    assert "none of the documents that items cite" in preview(folder=".", code=2)


def test_a_preview_of_a_whole_repository(library, handbook):
    library.put(item("hotel", HOTEL["evidence"][0]["quote"], "travel.md"))
    whole = Repository(handbook.root / "policies")
    whole.git("init", "--quiet")
    whole.commit()
    raise_cap(handbook)
    found = library.goldspan("corpus", "preview", whole.root, "--format", "json", code=1).json
    assert (found["broken"], found["changes"][0]["documents"]) == (["main/hotel"], 1)
