"""Real and planted revisions of public documents; docs/benchmarks/drift.md describes the cases."""

import json

import pytest

from tests.core.anchoring.documents import InFormat1, InMemory, anchors


def documents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


def is_rightly_kept(case, anchor):
    """Whether a harmless case passed, at a place that shares nine tenths with the true one."""
    if not (anchor.holds and case["expect"] == "keep" and anchor.place.doc_id == case["where"]["doc_id"]):
        return False
    starts = anchor.place.start_char, case["where"]["start_char"]
    ends = anchor.place.end_char, case["where"]["end_char"]
    return min(ends) - max(starts) >= 0.9 * (max(ends) - min(starts))


@pytest.fixture(scope="module", params=[InMemory, InFormat1])
def outcomes(shared_data, request):
    """Every case, with its anchor in the new documents."""
    pairs = []
    for listing in sorted(shared_data.glob("drift/*/cases.jsonl")):
        cases = [json.loads(line) for line in listing.read_bytes().splitlines()]
        old, new = (documents(listing.with_name(name)) for name in ("old", "new"))
        quotes = [(case["doc_id"], case["quote"], case["start_char"]) for case in cases]
        pairs += zip(cases, anchors(old, new, quotes, request.param), strict=True)
    assert len(pairs) == 2058
    return pairs


def test_nothing_passes_that_changed_or_is_at_the_wrong_place(outcomes):
    silent = [case["id"] for case, anchor in outcomes if anchor.holds and not is_rightly_kept(case, anchor)]
    assert silent == []


def test_every_harmless_change_is_kept(outcomes):
    harmless = [(case, anchor) for case, anchor in outcomes if case["expect"] == "keep"]
    assert len(harmless) == 825
    assert [case["id"] for case, anchor in harmless if not is_rightly_kept(case, anchor)] == []
