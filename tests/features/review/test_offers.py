"""Candidates for lost quotes, alternatives from a scored run, and drafts in the terminal."""

import os
import shutil
from unittest import mock

import pytest

from goldspan.services.repository.project import Project
from tests.features.review.team import HOTEL, RAIL, prelabel, queue, quotes, review
from tests.repository import item

ELSEWHERE = "For a hotel in Germany we repay up to 140 EUR."
FAQ = f"# Questions\n\n## Rooms\n\nAsk early. {ELSEWHERE}\n\n## Gifts\n\nA gift may cost up to 140 EUR.\n"


@pytest.fixture
def faq(team):
    team.write("corpus/faq.md", FAQ)
    team.put(team.items()["hotel"] | {"question": "What may a hotel in Germany cost?"})
    team.goldspan("review", "decide", "hotel", "--accept")
    return team


@pytest.mark.parametrize("how", [["decide", "hotel", "--candidate", "1"], ["start"]])
def test_a_deleted_quote_comes_with_candidates(faq, how):
    faq.replace("corpus/policy.md", HOTEL, "")
    assert queue(faq)["hotel"]["candidates"][0]["text"] == ELSEWHERE
    review(faq, *how, typed="p\n1\n\n" if queue(faq)["hotel"]["candidates"][1:] else "p\n\n")
    assert quotes(faq, "hotel") == [ELSEWHERE]


def test_a_sentence_that_only_shares_a_word_is_no_candidate(faq):
    faq.replace("corpus/policy.md", HOTEL, "")
    faq.replace("corpus/faq.md", "Ask early.", "Our offices in Germany are closed on Sundays.")
    faq.replace("corpus/faq.md", ELSEWHERE, "")
    faq.replace("corpus/faq.md", "A gift may cost up to 140 EUR", "The cost of a gift is never repaid")
    assert queue(faq)["hotel"]["candidates"] == []
    assert "candidates: none found" in review(faq, "list").out


def test_candidates_are_those_that_were_shown_and_that_the_asker_may_read(faq):
    faq.replace("corpus/policy.md", HOTEL, "")
    queue(faq)
    assert "no such candidate" in review(faq, "decide", "hotel", "--candidate", "9", code=2).err
    faq.configure(access={"scopes": {"faq.md": ["hr"]}})
    assert "changed-again" in review(faq, "decide", "hotel", "--candidate", "1", code=2).err
    assert all(one["doc_id"] != "faq.md" for one in queue(faq)["hotel"]["candidates"])


def test_one_person_mends_the_quote_of_a_draft_that_people_labelled(team):
    team.put(item("class", status="draft", unanchored=[RAIL]), split="inbox")
    assert "1 draft waits" in team.goldspan("status").out
    assert queue(team)["class"]["candidates"][0]["text"] == RAIL
    review(team, "decide", "class", "--candidate", "1")
    assert quotes(team, "class", "inbox") == [RAIL] and queue(team) == {}


def test_the_walk_narrows_a_long_candidate_and_asks_for_key_points(team):
    long = "Flights need approval. Book them early. Economy is the rule. Keep the boarding pass."
    team.write("corpus/air.md", f"# Air\n\n{long}\n")
    team.configure(review={"people": {"label": 1}})
    prelabel(team, "seat")
    [row] = team.rows(path := "testsets/main/candidates.jsonl")
    team.write_rows(path, [row | {"candidates": [{"span": {"doc_id": "air.md", "quote": long}}]}])
    review(team, "start", typed="c\n1\n9\n3\nEconomy.\neconomy\n")
    assert quotes(team, "seat", "inbox") == ["Economy is the rule."]
    assert team.items("inbox")["seat"]["key_points"] == ["economy"]


def scored(repo):
    passage = {"doc_id": "faq.md", "start_char": 0, "end_char": len(FAQ)}
    repo.write_rows("mine.jsonl", [{"id": key, "retrieved": [passage]} for key in repo.items()])
    return repo.goldspan("score", "mine.jsonl", "-o", "result.json", code=None)


def test_missed_evidence_is_proposed_confirmed_and_credited(faq):
    scored(faq)
    before = faq.snapshot()
    assert ELSEWHERE in review(faq, "propose", "result.json", "--dry-run").out and faq.snapshot() == before
    review(faq, "propose", "result.json")
    assert list(queue(faq)) == ["hotel"] and "alternatives" not in faq.items()["hotel"]["evidence"][0]
    assert faq.resolve()["hotel"]["state"] == "ok" and "from mine" in review(faq, "list").out
    review(faq, "start", typed="a\n")
    [entry] = faq.items()["hotel"]["evidence"]
    assert [(one["quote"], one["proposed_by"]) for one in entry["alternatives"]] == [(ELSEWHERE, ["mine"])]
    assert entry["quote"] == HOTEL and queue(faq) == {}


def test_a_refused_alternative_does_not_come_back(faq):
    scored(faq)
    review(faq, "propose", "result.json")
    review(faq, "decide", "hotel", "--cite", "1")
    assert "found no other passage" in review(faq, "propose", "result.json").out
    assert "alternatives" not in faq.items()["hotel"]["evidence"][0]


def test_only_a_result_of_todays_documents_is_read(faq):
    scored(faq)
    assert "is not a result" in review(faq, "propose", "mine.jsonl", code=2).err
    faq.replace("corpus/faq.md", "Ask early.", "Ask.")
    assert "has changed since this was scored" in review(faq, "propose", "result.json", code=2).err


def test_the_answer_of_a_new_edition_is_taken_with_its_passage(team):
    team.write("corpus/policy-2027.md", team.read("corpus/policy.md").replace("140", "155"))
    review(team, "decide", "hotel", "--update")
    hotel = team.items()["hotel"]
    assert (hotel["ground_truth_answer"], hotel["evidence"][0]["doc_id"]) == (
        "Up to 155 EUR.",
        "policy-2027.md",
    )
    assert "hotel" not in queue(team)


def test_the_list_works_in_a_read_only_checkout(team):
    team.replace("corpus/policy.md", "140", "155")
    shutil.rmtree(team.root / ".goldspan")
    shutil.rmtree(team.root / "manifests/.cache")
    # File modes do not stop root, as which tests may run.
    with (
        mock.patch.object(Project, "state", side_effect=PermissionError),
        mock.patch("os.access", lambda _, mode: not mode & os.W_OK),
    ):
        assert list(queue(team)) == ["hotel"]
    assert not (team.root / "manifests/.cache").exists()
