"""A small repository under review, and test accounts to act as."""

import os
from unittest import mock

from tests.repository import item

POLICY = """# Policy

## Hotels

Book a single room.

Lodging in Germany is capped at 140 EUR per night.

Keep the invoice.

## Taxis

Taxis are paid after 22:00. Tips are never paid.

## Trains

Rail tickets are second class.
"""
HOTEL = "Lodging in Germany is capped at 140 EUR per night."
TAXI = "Taxis are paid after 22:00."
TIPS = "Tips are never paid."
RAIL = "Rail tickets are second class."
REVIEWS = "testsets/main/reviews.jsonl"


def furnish(repo):
    repo.write("corpus/policy.md", POLICY)
    hotel = {"ground_truth_answer": "Up to 140 EUR.", "key_points": [{"amount": 140, "unit": "EUR"}]}
    repo.put(item("hotel", HOTEL, **hotel), item("taxi", TAXI), item("tips", TIPS), item("rail", RAIL))
    return repo


def raise_cap(repo, old=140, new=150):
    repo.replace("corpus/policy.md", f"{old} EUR", f"{new} EUR")


def review(repo, *arguments, by="ann", **options):
    with mock.patch.dict(os.environ, GIT_AUTHOR_NAME=by, GIT_AUTHOR_EMAIL=f"{by}@example.org"):
        return repo.goldspan("review", *arguments, **options)


def queue(repo, *arguments):
    return {row["id"]: row for row in review(repo, "list", *arguments, "--format", "json").json["items"]}


def quotes(repo, item_id, split="dev"):
    return [entry["quote"] for entry in repo.items(split)[item_id].get("evidence", [])]


def prelabel(repo, item_id, reason="doubtful", accepted=()):
    """A draft with three candidates, as `prelabel` leaves it."""
    repo.put(item("pins", evidence=[{"doc_id": "policy.md", "quote": q} for q in (HOTEL, TAXI, RAIL)]))
    items = repo.items()
    spans = [span | {"proposed_by": ["bm25"]} for span in items.pop("pins")["evidence"]]
    repo.write_rows("testsets/main/dev.jsonl", items.values())
    evidence = [span for span in spans if span["quote"] in accepted]
    fields = {"evidence": evidence, "labelled_by": "judge-1"} if accepted else {"status": "draft"}
    repo.put(item(item_id, **fields), split="inbox")
    candidates = [{"span": span, "score": 0.5, "accepted": span["quote"] in accepted} for span in spans]
    path = "testsets/main/candidates.jsonl"
    rows = repo.rows(path) if (repo.root / path).exists() else []
    repo.write_rows(
        path, [*rows, {"item_id": item_id, "reason": reason, "judge": "judge-1", "candidates": candidates}]
    )
