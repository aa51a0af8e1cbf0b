import io

import docx
import pytest

import goldspan
from tests.repository import item
from tests.services.manifest.test_corpus import pdf

CAP, TAXI = "Lodging is capped at 140 EUR per night.", "Taxis are paid after 22:00."
POLICY = f"# Policy\n\nEffective date: 1 March 2025\n\n{CAP}\n\n## Taxis\n\n{TAXI}\n"


def found(repo, *arguments, command="check", key="findings"):
    rows = repo.goldspan(command, *arguments, "--format", "json", code=None).json[key]
    return sorted((row["file"], row["code"]) for row in rows if row["file"].startswith("corpus/"))


@pytest.mark.parametrize("version", [1, 2])
def test_empty_documents_are_skipped_and_readers_warnings_name_their_file(repo, version):
    repo.replace("params.yaml", "format_version: 2", f"format_version: {version}")
    repo.commit()
    docx.Document().save(blank := io.BytesIO())
    empty = {
        "blank.docx": blank.getvalue(),
        "cover.pdf": pdf(None),
        "new.md": "\n",
        "redirect.html": '<meta http-equiv="refresh" content="0; url=policy.html">',
    }
    for name, content in (empty | {"part.pdf": pdf(CAP, None)}).items():
        repo.write(f"corpus/{name}", content)
    partly = "scanned-pages" if version == 1 else "document-partly-read"
    expected = sorted(
        [*((f"corpus/{name}", "document-empty") for name in empty), ("corpus/part.pdf", partly)]
    )
    built = goldspan.build_manifest(repo.root)
    assert (built.chunks, sorted((one.file, one.code) for one in built.warnings)) == (1, expected)
    assert found(repo) == found(repo, "--base", "HEAD") == expected
    assert found(repo, command="status", key="warnings") == expected
    assert "corpus/blank.docx: warning: has no text" in repo.goldspan("status").out


def test_a_changed_date_line_is_reported_once_and_queues_nothing(repo):
    repo.write("corpus/policy.md", POLICY)
    repo.put(item("cap", CAP), item("taxi", TAXI))
    repo.commit()
    assert found(repo) == []
    repo.replace("corpus/policy.md", "1 March 2025", "1 July 2026")
    once = [("corpus/policy.md", "date-changed")]
    assert (
        found(repo) == found(repo, "--base", "HEAD") == found(repo, command="status", key="warnings") == once
    )
    assert repo.goldspan("check", "--base", "HEAD", "--format", "markdown").out.count("1 July 2026") == 1
    assert {row["state"] for row in repo.resolve().values()} == {"ok"}
    repo.commit()
    repo.write("corpus/policy.md", repo.read("corpus/policy.md") + "\n## Trains\n\nSecond class.\n")
    assert found(repo, "--base", "HEAD") == []
    repo.goldspan("review", "decide", "cap", "taxi", "--accept")
    assert found(repo) == []


@pytest.mark.parametrize("version", [1, 2])
def test_locked_evidence_may_change_its_document_only_once_the_first_is_gone(repo, version):
    repo.replace("params.yaml", "format_version: 2", f"format_version: {version}")
    repo.write("corpus/policy.md", POLICY)
    repo.put(item("cap", CAP), split="holdout")
    repo.goldspan("lock", "v1")
    repo.commit()
    repo.write("corpus/old.md", f"# Rules of 2019\n\n{CAP}\n")
    repo.put(item("cap", CAP, "old.md"), split="holdout")
    assert "holdout-changed" in repo.goldspan("check", "--base", "HEAD", code=1).out
    assert "changed cap (evidence)" in repo.goldspan("verify", "--items-only", code=1).out
    repo.goldspan("check", code=int(version > 1))
    (repo.root / "corpus/policy.md").unlink()
    repo.goldspan("check", "--base", "HEAD")
    repo.goldspan("verify", "--items-only")
