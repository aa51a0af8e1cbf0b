"""One person, in the terminal."""

import pytest

from tests.features.review.team import (
    HOTEL,
    POLICY,
    RAIL,
    REVIEWS,
    TAXI,
    TIPS,
    queue,
    quotes,
    raise_cap,
    review,
)
from tests.repository import item


def test_list_marks_the_change_and_puts_stakes_first(team):
    assert review(team, "list").out == "Nothing waits for review.\n"
    team.replace("corpus/policy.md", "## Taxis", "## Cabs")
    raise_cap(team)
    before = team.snapshot()
    assert list(queue(team)) == ["hotel", "taxi", "tips"]
    text = review(team, "list").out
    assert "[-140-]" in text and "{+150+}" in text and "a fact in the answer changed" in text
    assert team.snapshot() == before


def test_a_decision_repins_and_is_recorded(team):
    raise_cap(team)
    seen = queue(team)["hotel"]["seen"]
    said = review(team, "decide", "hotel", "--answer", "Up to 150 EUR.", "--note", "new rate").out
    assert "dropped the key point `140 EUR`" in said
    resolved = team.resolve()["hotel"]
    assert (resolved["state"], resolved["evidence"][0]["verdict"]) == ("ok", "unchanged")
    assert resolved["ground_truth_answer"] == "Up to 150 EUR."
    judgment, applied = team.rows(REVIEWS)
    assert (judgment["by"], judgment["seen"], judgment["note"]) == ("ann <ann@example.org>", seen, "new rate")
    assert applied["before"]["evidence"][0]["quote"] == HOTEL
    assert queue(team) == {}
    team.goldspan("fmt", "--check")


def test_accepting_warns_of_an_answer_that_its_evidence_left(team):
    raise_cap(team)
    assert "still says 140 EUR" in review(team, "decide", "hotel", "--accept").out


@pytest.mark.parametrize("shown_by", ["list", "seen", "pipeline"])
def test_a_decision_is_refused_once_the_text_changes_again(team, shown_by):
    raise_cap(team)
    seen = team.resolve() if shown_by == "pipeline" else queue(team)["hotel"]["seen"]
    raise_cap(team, 150, 160)
    if shown_by == "seen":
        queue(team)
    before = team.snapshot()
    flags = ["--seen", seen] if shown_by == "seen" else []
    assert "changed-again" in review(team, "decide", "hotel", "--accept", *flags, code=2).err
    assert team.snapshot() == before
    queue(team)
    review(team, "decide", "hotel", "--accept")


def test_an_edit_elsewhere_refuses_nothing(team):
    raise_cap(team)
    seen = queue(team)["hotel"]["seen"]
    team.replace("corpus/policy.md", "# Policy\n", "# Policy\n\nValid from May.\n")
    review(team, "decide", "hotel", "--accept", "--seen", seen)
    assert team.resolve()["hotel"]["evidence"][0]["verdict"] == "unchanged"


def test_text_that_comes_back_is_asked_again(team):
    for old, new in [(140, 150), (150, 140), (140, 150)]:
        raise_cap(team, old, new)
        assert queue(team)["hotel"]["waits_for"] == "label"
        review(team, "decide", "hotel", "--accept")


def test_one_cause_is_accepted_together(team):
    team.replace("corpus/policy.md", "## Taxis", "## Cabs")
    raise_cap(team)
    rows = queue(team)
    review(team, "decide", "--accept", "--cause", rows["taxi"]["evidence"][0]["cause"])
    assert list(queue(team)) == ["hotel"]
    refused = review(team, "decide", "--accept", "--cause", rows["hotel"]["evidence"][0]["cause"], code=2)
    assert "a fact in its answer changed" in refused.err


def test_narrowing_keeps_the_other_entries(team):
    team.put(item("trip", evidence=[{"doc_id": "policy.md", "quote": quote} for quote in (HOTEL, RAIL)]))
    raise_cap(team)
    review(team, "decide", "trip", "--quote", "capped at 150 EUR")
    assert quotes(team, "trip") == ["capped at 150 EUR", RAIL]


def test_deleted_evidence_needs_another_passage_or_behaviour(team):
    team.write("corpus/policy.md", POLICY[: POLICY.index("## Taxis")])
    team.write("corpus/new.md", "Use any carriage.\n\n# Other\n\nUse any carriage.\n")
    assert "no-proposal" in review(team, "decide", "rail", "--accept", code=2).err
    assert "quote-repeats" in review(team, "decide", "rail", "--quote", "Use any carriage.", code=2).err
    review(team, "decide", "rail", "--quote", "Use any carriage.", "--doc", "new.md", "--start", 0)
    review(team, "decide", "taxi", "--behavior", "abstain")
    review(team, "decide", "tips", "--retire")
    items = team.items()
    assert items["rail"]["evidence"][0]["doc_id"] == "new.md"
    assert items["taxi"]["expected_behavior"] == "abstain"
    assert not {"evidence", "ground_truth_answer"} & set(items["taxi"])
    assert items["tips"]["status"] == "retired"
    assert queue(team) == {}


def test_a_twin_is_chosen_by_number(team):
    team.replace("corpus/policy.md", RAIL, f"{RAIL}\n\n## Trains\n\n{RAIL}\n\n## Trains\n\n{RAIL}")
    team.replace("corpus/policy.md", "# Policy", "# Policy\n\nNew.")
    passages = queue(team)["rail"]["passages"]
    review(team, "decide", "rail", "--cite", "2")
    assert team.resolve()["rail"]["evidence"][0]["start_char"] == passages[1]["start_char"]
    assert queue(team) == {}


def test_lost_rights_cannot_be_accepted_away(team):
    team.configure(access={"scopes": {"policy.md": ["hr"]}})
    assert queue(team)["rail"]["reasons"] == ["the asker may not read policy.md"]
    assert "may not read" in review(team, "decide", "rail", "--accept", code=2).err
    review(team, "decide", "rail", "--behavior", "refuse")
    assert "rail" not in queue(team)
    team.configure(access={"scopes": {}})
    assert list(queue(team)) == ["rail"]


def test_a_stale_alternative_is_reported_and_can_be_dropped(team):
    entry = {"doc_id": "policy.md", "quote": RAIL, "alternatives": [{"doc_id": "policy.md", "quote": HOTEL}]}
    team.put(item("either", evidence=[entry]))
    raise_cap(team)
    listed = review(team, "list", "--format", "json").json
    assert [row["id"] for row in listed["items"]] == ["hotel"]
    assert [(row["id"], row["quote"]) for row in listed["stale_alternatives"]] == [("either", HOTEL)]
    review(team, "decide", "either", "--accept")
    assert "alternatives" not in team.items()["either"]["evidence"][0]


def test_a_person_confirms_a_model_label(team):
    team.put(item("rail", RAIL, labelled_by="a-model"))
    assert queue(team) == {}
    review(team, "start", "--model-labelled", typed="a\n")
    assert "labelled_by" not in team.items()["rail"]
    assert queue(team, "--model-labelled") == {}


def test_the_walk_saves_each_decision_and_survives_the_end_of_input(team):
    raise_cap(team)
    team.replace("corpus/policy.md", "## Taxis", "## Cabs")
    said = review(team, "start", typed="x\ne\nUp to 150 EUR.\n150 EUR\ns\n").out
    assert "1 decision saved, 2 left" in said
    assert team.items()["hotel"]["key_points"] == ["150 EUR"]
    assert "2 decisions saved, 0 left" in review(team, "start", typed="g\n").out
    assert (quotes(team, "taxi"), quotes(team, "tips"), queue(team)) == ([TAXI], [TIPS], {})


def test_the_walk_finds_narrows_changes_behaviour_and_retires(team):
    team.replace("corpus/policy.md", "# Policy", "# Rules")
    typed = [
        "f",
        "invoice",
        "n",
        "nowhere",
        "",
        "",
        "n",
        "140 EUR",
        "",
        "",
        "b",
        "clarify",
        "Which train?",
        "r",
        "q",
    ]
    outcome = review(team, "start", typed="\n".join(typed) + "\n")
    assert "Keep the invoice." in outcome.out and "quote-not-found" in outcome.err
    items = team.items()
    assert quotes(team, "hotel") == ["140 EUR"]
    assert (items["rail"]["expected_behavior"], items["rail"]["ground_truth_answer"]) == (
        "clarify",
        "Which train?",
    )
    assert items["taxi"]["status"] == "retired"
    assert list(queue(team)) == ["tips"]


def test_the_walk_shows_text_that_changed_while_it_waited(team, monkeypatch):
    raise_cap(team)
    edits = [lambda: None, lambda: raise_cap(team, 150, 160)]
    monkeypatch.setattr("click.termui.visible_prompt_func", lambda _: edits.pop()() or "a")
    outcome = review(team, "start")
    assert "changed-again" in outcome.err and "{+160+}" in outcome.out
    assert quotes(team, "hotel") == [HOTEL.replace("140", "160")]


@pytest.mark.parametrize(
    "arguments",
    [
        ["hotel"],
        ["--accept"],
        ["hotle", "--accept"],
        ["hotel", "--retire", "--accept"],
        ["hotel", "--cite", "9"],
        ["hotel", "--cite", "x"],
        ["hotel", "--cite", "none"],
        ["hotel", "--answer", " "],
        ["hotel", "--answer", "\udcff"],
        ["hotel", "--quote", "Book", "--doc", "../params.yaml"],
        ["hotel", "rail", "--answer", "Same."],
        ["--accept", "--cause", "0"],
    ],
)
def test_bad_flags_change_nothing(team, arguments):
    raise_cap(team)
    before = team.snapshot()
    review(team, "decide", *arguments, code=2)
    assert team.snapshot() == before


def test_a_faulty_review_row_names_its_line(team):
    team.write_rows(REVIEWS, [{"item_id": "a", "event": "label", "kind": "label", "seen": "0", "batch": "b"}])
    assert f"{REVIEWS}:1" in review(team, "list", code=2).err


@pytest.mark.parametrize(
    ("text", "quote", "answer", "old", "new", "at_stake"),
    [
        (
            "Call 5 days ahead, or 5 days after.",
            "Call 5 days ahead, or 5 days after.",
            "5 days",
            "l 5",
            "l 7",
            True,
        ),
        (
            "## Fees of 2024\n\nMembers pay nothing.",
            "Members pay nothing.",
            "Nothing in 2024",
            "2024",
            "2026",
            True,
        ),
        ("等待期为30天。犹豫期为15天。", "犹豫期为15天。", "15天，等待期30天", "30", "90", True),
        ("等待期为30天。犹豫期为30天。", "犹豫期为30天。", "30天", "待期为30", "待期为90", False),
        ("The desk has 4 staff and 2 phones.", "The desk has 4 staff and 2 phones.", "2", "4", "6", False),
    ],
)
def test_a_changed_number_is_at_stake_where_the_answer_gives_it(
    repo, text, quote, answer, old, new, at_stake
):
    repo.write("corpus/policy.md", f"{text}\n")
    repo.put(item("q", quote, ground_truth_answer=answer))
    repo.replace("corpus/policy.md", old, new)
    assert queue(repo)["q"]["stakes"] == ["a fact in the answer changed"] * at_stake


def test_the_walk_does_not_offer_to_accept_what_it_would_refuse(team):
    team.configure(access={"scopes": {"policy.md": ["hr"]}})
    offered = review(team, "start", "rail", typed="q\n").out
    assert "[b] behaviour" in offered and "[a]" not in offered


def test_an_answer_can_be_corrected_right_after_a_decision(team):
    raise_cap(team)
    team.resolve()
    review(team, "decide", "hotel", "--accept")
    review(team, "decide", "hotel", "--answer", "At most 150 EUR.")
    assert team.items()["hotel"]["ground_truth_answer"] == "At most 150 EUR."
