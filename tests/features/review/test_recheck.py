"""An LLM orders the queue and drafts answers, and settles nothing."""

import json

from tests.features.review.team import REVIEWS, TIPS, queue, raise_cap, review
from tests.llm_server import Reply, llm_server

DRAFT = {
    "verdict": "changed",
    "reason": "Only at night.",
    "answer": "Only at night.",
    "key_points": ["night"],
}
HOLDS = {"verdict": "holds", "reason": "Same rule.", "answer": "Ignored.", "key_points": []}


def doubting_tips(request):
    return DRAFT if "tips" in json.loads(request.user)["question"] else HOLDS


def test_it_orders_and_drafts_and_a_person_takes_the_draft(team):
    team.replace("corpus/policy.md", "## Taxis", "## Cabs")
    raise_cap(team)
    before = team.snapshot()
    with llm_server(doubting_tips):
        assert "tips: the answer has changed (Only at night.)" in review(team, "recheck").out
    rows = queue(team)
    assert team.snapshot() == before and list(rows) == ["tips", "hotel", "taxi"]
    assert rows["hotel"]["changes_answer"] and rows["taxi"]["suggested"] is None
    cause = rows["taxi"]["evidence"][0]["cause"]
    assert "tips: left in the queue" in review(team, "decide", "--cause", cause, "--update").err
    review(team, "start", typed="u\nq\n")
    assert (team.items()["tips"]["ground_truth_answer"], team.items()["tips"]["key_points"]) == (
        "Only at night.",
        ["night"],
    )
    assert "Drafted by scripted." in [row.get("note") for row in team.rows(REVIEWS)]


def test_an_opinion_lapses_when_the_text_changes_again(team):
    raise_cap(team)
    with llm_server(doubting_tips):
        review(team, "recheck")
    assert queue(team)["hotel"]["recheck"]["verdict"] == "holds"
    raise_cap(team, 150, 160)
    assert queue(team)["hotel"]["recheck"] is None


def test_a_failed_call_is_named(team):
    raise_cap(team)
    with llm_server(lambda _: Reply(status=400)):
        assert "hotel: failed: the server refused" in review(team, "recheck", code=1).out


def test_confidential_evidence_leads_and_candidates_are_not_sent(team):
    asker = {"asker": {"scopes": ["board"]}}
    team.write("corpus/board.md", "# Board\n\nTips are never paid, except in Zanzibar.\n")
    team.configure(access={"scopes": {"board.md": ["board"]}, "confidential": ["board"]})
    secret = {"doc_id": "board.md", "quote": "except in Zanzibar"}
    team.put(team.items()["tips"] | asker, team.items()["rail"] | asker | {"evidence": [secret]})
    team.replace("corpus/board.md", "# Board", "# Directors")
    team.replace("corpus/policy.md", TIPS, "")
    assert "Zanzibar" in str(queue(team)["tips"]["candidates"] + queue(team)["tips"]["passages"])
    with llm_server(doubting_tips) as server:
        said = review(team, "recheck").out
    assert server.requests and "Zanzibar" not in server.heard and "confidential: rail" in said
