import json
import shutil

import pytest

import goldspan
from tests.repository import item

POLICY = """# Policy

## Hotels

Hotels are capped at 140 EUR.

## Meals

Meals are capped at 28 EUR.

## Trains

Book trains through the portal.
"""
HOTELS, MEALS, TRAINS = POLICY.strip().split("\n\n")[2::2]


@pytest.fixture
def repo(repo):
    repo.write("corpus/policy.md", POLICY)
    return repo


def either(*quotes):
    first, *others = ({"doc_id": "policy.md", "quote": quote} for quote in quotes)
    return [first | {"alternatives": others}]


def test_one_alternative_keeps_the_item_and_the_stale_one_is_no_longer_gold(repo):
    repo.put(item("a", evidence=either(HOTELS, MEALS)))
    repo.replace("corpus/policy.md", "140", "150")
    row = repo.resolve()["a"]
    [entry] = row["evidence"]
    assert (row["state"], entry["verdict"], entry["chunk_ids"]) == ("ok", "edited", [])
    assert row["ground_truth_chunk_ids"] == entry["alternatives"][0]["chunk_ids"]
    assert "1 stale alternative" in str(goldspan.remap(repo.root))
    repo.replace("corpus/policy.md", "28", "30")
    row = repo.resolve()["a"]
    assert (row["state"], row["ground_truth_chunk_ids"]) == ("review", [])


def test_a_change_of_access_rights_goes_to_review(repo):
    repo.configure(access={"scopes": {"*.md": ["hr"]}})
    repo.put(
        item("may", HOTELS, asker={"scopes": ["hr"]}), item("may-not", HOTELS, expected_behavior="refuse")
    )

    def states():
        return [row["state"] for row in repo.resolve().values()]

    assert states() == ["ok", "ok"]
    repo.write("corpus/policy.md.meta.json", '{\n\t"scopes": ["board"], "url": "https://example.org/p"\n}')
    assert states() == ["review", "ok"]
    repo.write("corpus/policy.md.meta.json", '{"scopes": []}')
    assert states() == ["ok", "review"]


def test_the_queue_puts_first_what_is_at_stake(repo):
    repo.put(item("a-plain", TRAINS), item("b-number", MEALS), item("c-answer", MEALS, key_points=["28 EUR"]))
    repo.put(
        item("d-both", HOTELS, ground_truth_answer="140 euros", hallucination_risk="high"), split="holdout"
    )
    repo.put(item("retired", HOTELS, status="retired"))
    repo.write(
        "corpus/policy.md", POLICY.replace("140", "150").replace("28", "30").replace("portal", "agency")
    )
    before = repo.snapshot()
    repo.resolve()
    queue = repo.rows("manifests/review_queue.jsonl")
    assert [row["id"] for row in queue] == ["d-both", "c-answer", "b-number", "a-plain"]
    assert queue[0]["evidence"][0]["old"] == "Hotels are capped at [-140-] EUR."
    assert json.loads(repo.read("manifests/metrics/remap.json"))["main"]["review"] == 4
    assert repo.snapshot() == before


def test_unpinned_inbox_items_and_further_testsets_resolve(repo):
    repo.put(item("a", HOTELS), item("b", "capped"), item("c", HOTELS, "gone.md"), split="inbox", pin=False)
    repo.write_rows("testsets/other/dev.jsonl", [item("a", MEALS)])
    assert [row["evidence"][0]["verdict"] for row in repo.resolve().values()] == [
        "unchanged",
        "ambiguous",
        "deleted",
    ]
    assert repo.resolve("other")["a"]["required_chunks_count"] == 1


def test_offsets_are_never_read_against_an_old_manifest(repo):
    repo.put(item("a", HOTELS))
    repo.resolve()
    assert repo.goldspan("status", "--format", "json").json["up_to_date"]
    repo.write("corpus/policy.md", "Intro.\n\n" + POLICY)
    assert not repo.goldspan("status", "--format", "json").json["up_to_date"]
    with pytest.raises(goldspan.InputError, match="stale-manifest"):
        goldspan.remap(repo.root)


def test_an_absent_corpus_is_an_error_and_not_a_mass_deletion(repo):
    repo.put(item("a", HOTELS))
    repo.commit()
    repo.git("sparse-checkout", "set", "--no-cone", "/*", "!/corpus/policy.md")
    assert "sparse-checkout add corpus" in repo.goldspan("status", code=2).err
    repo.git("sparse-checkout", "disable")
    (repo.root / "corpus/policy.md").unlink()
    assert "contains no document" in repo.goldspan("status", code=2).err
    shutil.rmtree(repo.root / "corpus")
    assert "folder is missing" in repo.goldspan("status", code=2).err


def test_a_changed_date_line_is_reported_once_and_queues_nothing(repo):
    repo.write("corpus/policy.md", f"Effective date: 1 May 2025\n\n{POLICY}")
    repo.put(item("a", HOTELS), item("b", MEALS))
    repo.replace("corpus/policy.md", "2025", "2026")
    assert [row["state"] for row in repo.resolve().values()] == ["ok", "ok"]
    assert str(goldspan.remap(repo.root)).count('now says "Effective date: 1 May 2026"') == 1
