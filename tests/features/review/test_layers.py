"""Double labelling, arbitration and audit, with no server."""

import pytest

from tests.features.review.team import HOTEL, RAIL, REVIEWS, TAXI, prelabel, queue, quotes, raise_cap, review
from tests.repository import item

CANDIDATES = "testsets/main/candidates.jsonl"


def audit(team, *flags, code=0):
    return review(team, "audit", *flags, "--format", "json", code=code).json


def test_two_people_who_agree_make_a_draft_ready(team):
    prelabel(team, "q")
    assert "waits for 1 more person" in review(team, "decide", "q", "--cite", "1,3").out
    review(team, "decide", "q", "--cite", "1,3")
    assert team.items("inbox")["q"]["status"] == "draft"
    assert "0 decisions saved" in review(team, "start").out
    assert "ann" not in review(team, "start", by="bob", typed="n\n1,3\n140 EUR per night\n\n\n").out
    made = team.items("inbox")["q"]
    assert "status" not in made and made["evidence"][0]["proposed_by"] == ["bm25"]
    assert quotes(team, "q", "inbox") == ["140 EUR per night", RAIL]
    assert team.rows(CANDIDATES) == []


@pytest.mark.parametrize(
    "other",
    [
        ["--cite", "2"],
        ["--cite", "1", "--answer", "No."],
        ["--cite", "1", "--behavior", "clarify"],
        ["--retire"],
    ],
)
def test_a_disagreement_goes_to_a_third(team, other):
    prelabel(team, "q")
    review(team, "decide", "q", "--cite", "1")
    review(team, "decide", "q", *other, by="bob")
    assert queue(team)["q"]["waits_for"] == "arbitration"
    assert "arbitrates their own" in review(team, "decide", "q", "--cite", "1", code=2).err
    assert "label 2:" in review(team, "start", by="cat", typed="c\n3\n\n").out
    assert quotes(team, "q", "inbox") == [RAIL]


def test_a_pair_can_end_its_own_disagreement(team):
    prelabel(team, "q")
    review(team, "decide", "q", "--cite", "1")
    review(team, "decide", "q", "--cite", "2", by="bob")
    review(team, "decide", "q", "--cite", "2", "--amend")
    assert quotes(team, "q", "inbox") == [TAXI]


def test_the_roster_makes_two_addresses_one_person(team):
    team.configure(review={"roster": {"ann": {"git": ["ann@example.org", "Home@example.org"]}}})
    prelabel(team, "q")
    for by in ("ann", "home"):
        review(team, "decide", "q", "--cite", "1", by=by)
    assert queue(team)["q"]["labelled"] == ["ann"]


def test_staffing_goes_by_kind_and_risk(team):
    team.configure(review={"people": {"label": 1, "edited": {"high": 2}}})
    team.put(item("risky", HOTEL, hallucination_risk="high"))
    team.put(
        item("draft", status="draft", unanchored=["Rail is cheap."], labelled_by="a-model"), split="inbox"
    )
    raise_cap(team)
    review(team, "decide", "hotel", "risky", "--accept")
    review(team, "decide", "draft", "--accept", code=2)
    review(team, "decide", "draft", "--quote", RAIL)
    assert list(queue(team)) == ["risky"]
    assert not {"status", "unanchored", "labelled_by"} & set(team.items("inbox")["draft"])


@pytest.mark.parametrize(("old", "new"), [("140", "150"), ("Book a single", "Book a double")])
def test_a_label_is_void_once_a_passage_or_its_context_changes(team, old, new):
    prelabel(team, "q")
    review(team, "decide", "q", "--cite", "1")
    team.replace("corpus/policy.md", old, new)
    assert queue(team)["q"]["labelled"] == []
    assert len(team.rows(REVIEWS)) == 1


def test_a_label_is_void_once_its_own_quote_changes(team):
    team.put(item("q", status="draft"), split="inbox")
    review(team, "decide", "q", "--quote", HOTEL)
    assert queue(team)["q"]["labelled"] == ["ann@example.org"]
    raise_cap(team)
    assert queue(team)["q"]["labelled"] == []


def test_spot_checks_are_blind_and_measure_the_judge(team):
    team.configure(review={"people": {"label": 1}})
    prelabel(team, "p", "spot_check", accepted=[RAIL])
    prelabel(team, "q", "spot_check", accepted=[HOTEL, RAIL])
    assert "proposed" not in review(team, "list", "p").out
    assert [passage["text"] for passage in queue(team)["p"]["passages"]] == [HOTEL, TAXI, RAIL]
    review(team, "decide", "p", "--cite", "3")
    review(team, "decide", "q", "--cite", "2,3")
    [judge] = review(team, "agreement", "--format", "json").json["judges"]
    assert (judge["judge"], judge["precision"]["count"], judge["precision"]["total"]) == ("judge-1", 2, 3)
    assert "labelled_by" not in team.items("inbox")["q"]


def test_a_batch_of_low_agreement_is_flagged(team):
    for name, batch, second in [("p", "good", "1"), ("q", "poor", "2")]:
        prelabel(team, name)
        review(team, "decide", name, "--cite", "1", "--batch", batch)
        review(team, "decide", name, "--cite", second, by="bob")
    good, poor = review(team, "agreement", "--format", "json", code=1).json["batches"]
    assert (good["alpha"], good["flagged"], poor["flagged"]) == (1, False, True)
    assert poor["questions"]["passages"]["pairs"][0]["kappa"] == pytest.approx(-0.5)
    assert "Cohen's kappa 1.0000" in review(team, "agreement", "--batch", "good").out


@pytest.fixture
def labelled(team):
    """One batch: three settled drafts and a settled edit."""
    team.configure(review={"people": {"label": 1}})
    for name in "pqr":
        prelabel(team, name)
    raise_cap(team)
    team.before = team.snapshot()
    for name in "pqr":
        review(team, "decide", name, "--cite", "2", "--batch", "one")
    review(team, "decide", "hotel", "--answer", "Up to 150 EUR.", "--batch", "one")
    return team


def test_an_audit_is_seeded_and_passes_a_sound_batch(labelled):
    saved = labelled.read(REVIEWS)
    samples = []
    for seed in (1, 1, 2, 3):
        labelled.write(REVIEWS, saved)
        samples.append(tuple(audit(labelled, "--size", 2, "--seed", seed)["sample"]))
    assert samples[0] == samples[1] and len(set(samples)) > 1
    assert audit(labelled)["waiting"] == list(samples[-1])
    for name in samples[-1]:
        flags = ["--accept"] if name == "hotel" else ["--cite", "2"]
        assert "audits their own" in review(labelled, "decide", name, *flags, code=2).err
        review(labelled, "decide", name, *flags, by="eve")
    result = audit(labelled)
    assert (result["state"], result["error_rate"]["value"]) == ("passed", 0)
    assert result["error_rate"]["interval"] == pytest.approx([0, 0.6576], abs=1e-4)
    assert queue(labelled) == {}


def draw_only(team, name):
    """Draws a sample of this one item."""
    saved = team.read(REVIEWS)
    for seed in range(40):
        team.write(REVIEWS, saved)
        if audit(team, "--size", 1, "--seed", seed)["sample"] == [name]:
            return
    pytest.fail(f"no seed draws {name}")


def test_a_failed_audit_undoes_what_was_not_audited(labelled):
    draw_only(labelled, "q")
    review(labelled, "decide", "q", "--cite", "3", by="eve")
    result = audit(labelled, code=1)
    assert (result["errors"], result["returned"]) == (["q"], ["hotel", "p", "r"])
    assert [quotes(labelled, name, "inbox") for name in "pqr"] == [[], [RAIL], []]
    path = labelled.root / "testsets/main/dev.jsonl"
    assert path.read_bytes() == labelled.before[path]
    assert {name: row["labelled"] for name, row in queue(labelled).items()} == {
        n: [] for n in result["returned"]
    }
    assert len(queue(labelled)["p"]["passages"]) == 3
    review(labelled, "decide", "p", "--cite", "3", "--batch", "one")
    before = labelled.snapshot()
    assert audit(labelled, "--batch", "one", code=1)["returned"] == result["returned"]
    assert labelled.snapshot() == before
    assert audit(labelled)["batch"] == "one.2"


def test_the_expert_may_finish_the_sample_of_a_batch_that_has_failed(labelled):
    *wrong, last = audit(labelled, "--size", 3)["sample"]
    review(labelled, "decide", *wrong, "--retire", by="eve")
    result = audit(labelled, code=1)
    assert (result["waiting"], len(result["returned"])) == ([last], 1)
    review(labelled, "decide", last, "--retire", by="eve")
    assert len(audit(labelled, "--batch", "one", code=1)["errors"]) == 3
    assert list(queue(labelled)) == result["returned"]


def test_one_error_in_a_small_batch_is_corrected_and_returns_nothing(labelled):
    roster = {"eve": {"git": "eve@example.org", "expert": True}}
    labelled.configure(review={"roster": roster})
    audit(labelled)
    assert "experts audit" in review(labelled, "decide", "p", "--cite", "3", by="bob", code=2).err
    for name, flags in {
        "p": ["--cite", "3"],
        "q": ["--cite", "2"],
        "r": ["--cite", "2"],
        "hotel": ["--accept"],
    }.items():
        review(labelled, "decide", name, *flags, by="eve")
    labelled.replace("corpus/policy.md", "second class", "first class")
    result = audit(labelled)
    assert (result["state"], result["error_rate"]["value"]) == ("passed", 0.25)
    assert quotes(labelled, "p", "inbox") == [RAIL]
    assert labelled.items()["hotel"]["ground_truth_answer"] == "Up to 150 EUR."


def test_a_failed_audit_spares_later_edits_and_splits(labelled):
    draw_only(labelled, "q")
    inbox = labelled.items("inbox")
    labelled.write_rows(
        "testsets/main/inbox.jsonl", [inbox["q"], inbox["r"] | {"ground_truth_answer": "Mine."}]
    )
    labelled.put(inbox["p"])
    review(labelled, "decide", "q", "--cite", "3", by="eve")
    assert audit(labelled, code=1)["returned"] == ["hotel", "p"]
    assert labelled.items()["p"] == inbox["p"] and "p" in queue(labelled)
    assert labelled.items("inbox")["r"]["ground_truth_answer"] == "Mine."


def test_nothing_to_audit_is_said(team):
    assert "nothing-to-audit" in review(team, "audit", code=2).err


def test_a_failed_audit_is_not_forgotten_for_a_newer_batch(labelled):
    draw_only(labelled, "q")
    review(labelled, "decide", "q", "--cite", "3", by="eve")
    review(labelled, "decide", "rail", "--accept", "--batch", "two")
    assert audit(labelled, code=1)["batch"] == "one"


def test_a_sample_whose_text_all_changed_is_drawn_again(labelled):
    draw_only(labelled, "p")
    labelled.replace("corpus/policy.md", "second class", "first class")
    assert audit(labelled)["sample"] == ["hotel"]


def test_quoting_from_a_passage_agrees_with_ticking_it(team):
    prelabel(team, "q")
    review(team, "decide", "q", "--cite", "1")
    review(team, "decide", "q", "--quote", "140 EUR", by="bob")
    assert review(team, "agreement", "--format", "json").json["batches"][0]["alpha"] == 1
    assert quotes(team, "q", "inbox") == ["140 EUR"]


def test_notes_reach_the_arbiter_and_no_other_annotator(team):
    prelabel(team, "q")
    review(team, "decide", "q", "--cite", "1", "--note", "Only the cap matters.")
    assert "Only the cap" not in review(team, "list", "q").out
    review(team, "decide", "q", "--cite", "2", by="bob")
    assert "note: Only the cap matters." in review(team, "list").out
    assert queue(team)["q"]["notes"] == ["Only the cap matters."]


def test_the_same_facts_in_other_words_agree(team):
    team.configure(review={"people": {"edited": 2}})
    prelabel(team, "q")
    raise_cap(team)
    review(team, "decide", "hotel", "--answer", "150 EUR per night")
    review(team, "decide", "hotel", "--answer", "Up to 150 EUR a night.", by="bob")
    assert team.items()["hotel"]["ground_truth_answer"] == "Up to 150 EUR a night."
    review(team, "decide", "q", "--behavior", "abstain")
    review(team, "decide", "q", "--behavior", "abstain", "--answer", "The documents do not say.", by="bob")
    review(team, "audit")
    review(team, "decide", "q", "--behavior", "abstain", "--answer", "Nothing on this.", by="eve")
    assert (audit(team)["errors"], list(queue(team))) == ([], ["hotel"])
