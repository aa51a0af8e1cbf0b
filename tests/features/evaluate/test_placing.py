"""Retrieved texts are credited wherever the corpus holds them, and what is not placed is reported."""

import re

import pytest

from tests.features.evaluate.scored import by_id, means
from tests.repository import item

CLAUSE = "The liability of the [Supplier](parties.md) is **limited** to {} EUR for each first claim."
OPENING = "Goods are delivered to the office within five days."
INGESTIONS = [
    lambda text: text,
    lambda text: re.sub(r"\[(.*?)\]\(.*?\)", r"\1", text),
    lambda text: re.sub(r"\(.*?\)|[*\[\]]", "", text),
    str.lower,
    lambda text: text.replace("fi", "ﬁ"),
    lambda text: f"Source: contracts > supply\n{text}",
    lambda text: f"{text} {OPENING}",
]


def score(repo, **retrieved):
    repo.write_rows("run.jsonl", [{"id": name, "retrieved": [one]} for name, one in retrieved.items()])
    return repo.goldspan("score", "run.jsonl", "--format", "json").json


@pytest.mark.slow
def test_each_of_many_templated_contracts_is_credited_for_its_own_amount_alone(repo):
    clauses = {f"c{n}": CLAUSE.format(30 + 9 * n) for n in range(60)}
    for name, clause in clauses.items():
        repo.write(
            f"corpus/{name}.md", f"# Contract\n\n{OPENING}\n\nNotice is given in writing.\n\n{clause}\n"
        )
    repo.put(*(item(name, clause, f"{name}.md") for name, clause in clauses.items()))
    for ingest in INGESTIONS:
        assert means(score(repo, **{name: ingest(text) for name, text in clauses.items()}))["recall@10"] == 1
    for other in (lambda n: 30 + 9 * ((n + 1) % 60), lambda n: 1000 + n):
        wrong = {f"c{n}": INGESTIONS[n % 7](CLAUSE.format(other(n))) for n in range(60)}
        assert means(score(repo, **wrong))["hit_rate@10"] == 0


def test_a_partly_placed_passage_is_counted_and_reported(library):
    library.put(item("cap", "Lodging in Germany is capped at 140 EUR per night.", "travel.md"))
    result = score(library, cap="Lodging in Germany is capped at 120 EUR per night. Breakfast is extra.")
    assert means(result)["recall@10"] == 0 and 0 < by_id(result)["cap"]["retrieved"][0]["share"] < 0.5
    assert result["placement"] == {"passages": 1, "partly_placed": 1, "unplaced": 0, "lowered": ["cap"]}
    assert [warning["code"] for warning in result["warnings"]] == ["partly-placed-passage"]
    assert "may have lowered 1 item: cap" in library.goldspan("score", "run.jsonl").out


@pytest.mark.parametrize(
    "passage",
    [
        {"doc_id": "board/pay.md", "text": "What another parser made of it."},
        {"doc_id": "board/pay.md", "text": "Breakfast is extra."},
        {"doc_id": "data/board/pay.pdf", "text": "What another parser made of it."},
        {"doc_id": "board/pay.md", "text": ""},
        "directors may spend 900 eur per night on lodging in zanzibar.",
        "Rail journeys over four hours may be booked in first class.\nDirectors may spend 900 EUR per night",
    ],
)
def test_a_passage_of_a_restricted_document_is_a_leak_whatever_its_text(library, passage):
    library.put(item("cap", "Lodging in Germany is capped at 140 EUR per night.", "travel.md"))
    scored = by_id(score(library, cap=passage))["cap"]
    assert (scored["metrics"]["no_leak"], scored["blame"]) == (0, "permission")


def test_ligatures_in_a_retrieved_passage_cost_nothing(repo):
    signs = "The finance officer signs each claim within five days."
    repo.write("corpus/policy.txt", f"Claims are handed in through the portal. {signs}\n")
    repo.put(item("cap", signs, "policy.txt"))
    result = score(
        repo,
        cap="Claims are handed in through the portal. The ﬁnance oﬃcer signs each claim within ﬁve days.",
    )
    assert means(result)["recall@10"] == 1 and not result["warnings"]
