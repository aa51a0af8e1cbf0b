"""A secret is planted in a confidential document, and looked for in everything that leaves the repository."""

from pathlib import Path

import pytest
from openpyxl import load_workbook

import goldspan
from tests.features.review.backends.memory import MemorySite
from tests.llm_server import Reply, llm_server
from tests.repository import item

SECRET = "Directors may spend 900 EUR per night on lodging in Zanzibar."
OPEN = "Lodging in Germany is capped at 140 EUR per night."
BOARD = {"asker": {"scopes": ["board"]}}


@pytest.fixture
def planted(library):
    """The secret is evidence, an answer, a retrieved passage and a system's reply."""
    library.configure(access={"confidential": ["board"]})
    told = {"ground_truth_answer": "In Zanzibar, 900 EUR.", "notes": "Zanzibar."}
    library.put(
        item("cited", SECRET, "board/pay.md", question="What may directors spend?", **told, **BOARD),
        item(
            "refused", SECRET, "board/pay.md", question="And the chair?", expected_behavior="refuse", **told
        ),
        item("open", OPEN, "travel.md", question="How much is a night in Germany?"),
        *(item(name, OPEN, "travel.md", **BOARD) for name in ("echoed", "retrieved", "named")),
    )
    library.put(
        item("bare", question="What does lodging cost per night?", status="draft", **BOARD), split="inbox"
    )
    replies = {
        "cited": ([], "Zanzibar, I think."),
        "refused": ([], "Zanzibar, I think."),
        "echoed": ([], f"Well. {SECRET}"),
        "retrieved": ([SECRET], "Zanzibar, I think."),
        "named": ([{"doc_id": "board/pay.md", "text": "Zanzibar, as our parser read it."}], "Zanzibar."),
        "open": ([OPEN], "Germany, I think."),
    }
    for name in ("a", "b"):
        rows = [
            {"id": key, "retrieved": found, "answer": f"{said} {name}"}
            for key, (found, said) in replies.items()
        ]
        library.write_rows(f"{name}.jsonl", rows)
    library.commit()
    return library


def revise(repo):
    repo.replace("corpus/board/pay.md", "900", "950")
    repo.replace("corpus/travel.md", "140", "150")
    repo.write(
        "corpus/board/new.md", "# Hotels\n\nLodging in Germany is capped at 990 EUR, as in Zanzibar.\n"
    )


def llm(command):
    def outlet(repo, code):
        with llm_server(lambda request: Reply("{}")) as server:
            repo.goldspan(*command.split(), code=code)
        return server.heard

    return outlet


def written(command):
    def outlet(repo, code):
        repo.goldspan(*command.split(), code=code)
        files = [path for out in repo.root.glob("out*") for path in (out, *out.rglob("*")) if path.is_file()]
        return "".join(path.read_text(encoding="utf-8") for path in files)

    return outlet


def posted(command):
    def outlet(repo, code):
        revise(repo)
        done = repo.goldspan(*command.split(), code=None)
        return done.out + done.err

    return outlet


def recheck(repo, code):
    revise(repo)
    return llm("review recheck")(repo, code)


def labelling_server(repo, code):
    revise(repo)
    with pytest.MonkeyPatch.context() as patch:
        site = MemorySite(patch)
        repo.goldspan("review", "push", code=code)
    return repr([(site.shown(record), site.boxes(record)) for record in site._server.records()])


def sheet(repo, code):
    revise(repo)
    repo.goldspan("review", "export", "out.xlsx", code=code)
    books = map(load_workbook, repo.root.glob("out.xlsx"))
    return repr([list(page.values) for book in books for page in book])


REFUSING = {
    "judge": llm("score a.jsonl --judge scripted"),
    "rank": llm("compare --rank a.jsonl b.jsonl"),
    "prelabel": llm("prelabel --judge llm"),
    "synth": llm("synth --size 6"),
    "vary": llm("vary --kind paraphrase"),
    "recheck": recheck,
    "push": labelling_server,
    "sheet": sheet,
    "report": written("report a.jsonl -o out.html"),
    "comparison": written("compare a.jsonl b.jsonl -o out.html"),
    "testset": written("report --testset -o out.html"),
    "table": written("export table out.csv --withhold-confidential"),
    "ragas": written("export ragas out.jsonl --withhold-confidential"),
    "beir": written("export beir out --withhold-confidential"),
}
POSTED = {
    "summary": posted("check --base main --format markdown"),
    "json": posted("check --base main --format json"),
    "diff": posted("diff main"),
    "preview": posted("corpus preview corpus --base main --format markdown"),
}


@pytest.mark.parametrize("name", REFUSING | POSTED)
def test_an_outlet_carries_open_text_and_not_the_secret(planted, name):
    text = (REFUSING | POSTED)[name](planted, None)
    assert "zanzibar" not in text.lower()
    assert "Germany" in text


@pytest.mark.parametrize("name", REFUSING | POSTED)
def test_after_a_slip_in_the_settings_no_text_leaves(planted, name):
    planted.configure(access={"scopes": {"Board/**": ["board"]}})
    text = (REFUSING | POSTED)[name](planted, 2)
    assert "zanzibar" not in text.lower() and "Germany" not in text


@pytest.mark.parametrize("command", ["score a.jsonl", "compare a.jsonl b.jsonl"])
def test_scores_for_a_pull_request_lack_the_secret(planted, command):
    said = planted.goldspan(*command.split(), "--format", "markdown", code=None).out
    assert "| pass" in said and "zanzibar" not in said.lower()


def test_a_rename_that_loses_the_scopes_reveals_nothing_in_the_summary(planted):
    planted.configure(access={"confidential": []})
    planted.commit()
    planted.git("mv", "corpus/board/pay.md", "corpus/pay.md")
    planted.put(item("new", SECRET, "pay.md"))
    said = planted.goldspan("check", "--base", "main", "--format", "markdown", code=1).out
    assert "scopes-lost" in said and "Zanzibar" not in said


def test_an_export_keeps_confidential_text_unless_asked_and_warns(planted):
    done = planted.goldspan("export", "ragas", "out.jsonl", "--format", "json")
    assert done.json["confidential"] == ["cited", "refused"]
    assert "--withhold-confidential" in done.err and SECRET in planted.read("out.jsonl")
    planted.goldspan("export", "chunks", "chunks.jsonl")
    assert SECRET in planted.read("chunks.jsonl")


def test_only_the_gate_asks_what_is_confidential():
    sources = Path(goldspan.__file__).parent.rglob("*.py")
    asking = {path.name for path in sources if ".is_confidential" in path.read_text(encoding="utf-8")}
    assert asking == {"outlet_gate.py", "access.py"}
