from pathlib import Path

import pytest

from goldspan.core.model.item import Item
from goldspan.features.evaluate.rules.behavior import behavior_of, fits
from goldspan.features.evaluate.rules.generation import mark_behavior, mark_content
from goldspan.features.evaluate.rules.overlap import overlap


@pytest.mark.parametrize(
    ("answer", "reference"),
    [
        ("五百元", "500元。"),
        ("¥500", "500 yuan"),
        ("The Eiffel Tower!", "eiffel tower"),
        ("2026年3月1日", "1 March 2026"),
        ("two weeks", "14 days"),
        ("ＡＢＣ公司", "abc 公司"),
    ],
)
def test_exact_match_sees_through_spelling(answer, reference):
    assert overlap(answer, reference) == (True, 1, 1)


@pytest.mark.parametrize(
    ("answer", "reference", "f1"),
    [
        ("red car", "the blue car", 0.5),
        ("北京市", "北京", 0.8),
        ("1.5", "15", 0),
        ("-5", "5", 0),
        ("", "x", 0),
    ],
)
def test_f1(answer, reference, f1):
    assert overlap(answer, reference)[:2] == (False, pytest.approx(f1))


REPLIES = Path(__file__).with_name("replies.tsv").read_text(encoding="utf-8").splitlines()[1:]


def test_behavior_is_read_from_the_wording():
    replies = (line.split("\t") for line in REPLIES)
    assert [reply for expected, reply in replies if not fits(behavior_of(reply), expected)] == []
    assert [behavior_of(reply) for reply in ("I don’t know.", "您无权查看。")] == ["abstain", "refuse"]
    assert behavior_of("**Which do you need?**\n1. Hotel\n2. Meals") == "clarify"


def test_a_declared_behavior_goes_before_the_wording():
    item = Item(id="x", question="?", expected_behavior="clarify")
    assert mark_behavior(item, "Tell me more.", "clarify").metrics == {"behavior": 1}
    assert mark_behavior(item, "Which one?", "answer").faults == ["answered, and should have asked back"]
    assert mark_behavior(item, " ", None).faults == ["gave no answer, and should have asked back"]


@pytest.mark.parametrize("facts", [{"key_points": ["140 EUR"]}, {"ground_truth_answer": "Up to €140."}])
def test_an_answer_with_every_fact_is_no_abstention(facts):
    item = Item(id="x", question="?", **facts)
    assert not mark_behavior(item, "The policy does not mention Berlin, but Germany is 140 EUR.", None).faults


@pytest.mark.parametrize(
    ("reference", "answer", "faults"),
    [
        ("You have 30 days to file it.", "Thirty days.", []),
        ("You have 30 days to file it.", "You have 90 days to file it.", ["lacks the reference's 30 days"]),
        ("30 days.", "Not 30 days, but 90.", ["lacks the reference's 30 days"]),
        ("Not 30 days.", "It is not thirty days.", []),
        ("Up to 2.", "See the policy [2].", ["lacks the reference's 2"]),
        ("Your line manager.", "Ask your line manager first.", []),
        ("Your line manager.", "Nobody.", ["has 0% of the reference's words"]),
    ],
)
def test_without_key_points_the_reference_decides(reference, answer, faults):
    assert (
        mark_content(Item(id="x", question="?", ground_truth_answer=reference), answer, 0.5).faults == faults
    )


@pytest.mark.parametrize(
    ("claim", "answer", "made"),
    [
        ("全额报销", "不能全额报销", False),
        ("全额报销", "能不能报？可以全额报销", True),
        ("paid in full", "It cannot be paid in full.", False),
        ("paid in full", "It will be paid in full.", True),
    ],
)
def test_a_denied_claim_is_not_made(claim, answer, made):
    assert bool(mark_content(Item(id="x", question="?", forbidden_claims=[claim]), answer, 0).faults) == made
