"""No command takes new evidence from a document that another has replaced."""

import pytest

from tests.features.synth.test_synth import writer
from tests.llm_server import llm_server
from tests.repository import item

CAP = "Lodging in Germany is capped at 140 EUR per night."
RAIL = "Rail journeys over four hours may be booked in first class."
QUESTION = "What may lodging in Germany cost per night?"


@pytest.fixture
def editions(repo):
    for name in ("old", "new"):
        repo.write(f"corpus/{name}.md", f"# Travel\n\n## Hotels\n\n{CAP}\n\n## Trains\n\n{RAIL}\n")
    repo.write("corpus/new.md.meta.yaml", "supersedes: old.md\n")
    return repo


def cited(repo, split="inbox"):
    return {one["doc_id"] for row in repo.items(split).values() for one in row.get("evidence", ())}


def test_a_bad_case_cites_the_edition_in_force(editions):
    editions.goldspan("badcase", "-q", QUESTION, "-w", "200 EUR", "-a", "140 EUR", "--quote", CAP)
    assert cited(editions) == {"new.md"}


def test_prelabel_proposes_only_the_edition_in_force(editions):
    editions.put({"id": "cap", "question": QUESTION, "status": "draft"}, split="inbox")
    editions.goldspan("prelabel")
    [row] = editions.rows("testsets/main/candidates.jsonl")
    assert {one["span"]["doc_id"] for one in row["candidates"]} == {"new.md"}


def test_synth_joins_no_old_passage_and_does_not_call_it_confidential(editions):
    editions.replace("corpus/old.md", "140", "120")
    with llm_server(writer) as server:
        said = editions.goldspan("synth", "--size", 4, "--kind", "multi_hop", code=None).out
    assert "confidential" not in said and not any("120" in one.user for one in server.requests)


def test_a_reviewer_is_offered_and_quotes_the_edition_in_force(editions):
    editions.put(item("cap", question=QUESTION, status="draft", unanchored=[CAP]), split="inbox")
    listed = editions.goldspan("review", "list", "--format", "json").out
    assert "new.md" in listed and "old.md" not in listed
    editions.goldspan("review", "decide", "cap", "--quote", CAP)
    assert cited(editions) == {"new.md"}
