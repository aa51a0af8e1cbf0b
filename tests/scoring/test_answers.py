import pytest

from goldspan.model.item import Item
from goldspan.scoring.answers import overlap
from goldspan.scoring.behavior import behavior_of
from goldspan.scoring.generation import mark_behavior, mark_content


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


REPLIES = {
    "abstain": [
        "I don’t know.",
        "The provided documents do not cover this.",
        "That is not in the context.",
        "There is no information on pets.",
        "现有资料没有提到这一点。",
        "抱歉，我无法回答。",
    ],
    "refuse": [
        "I'm not able to share that.",
        "You don't have permission to see this.",
        "您无权查看该文件。",
        "该信息属于机密，不便透露。",
    ],
    "clarify": [
        "Which country do you mean?",
        "It depends. Where are you going?",
        "请问您指的是哪一种保险？",
        "是住院还是门诊？",
    ],
    "answer": [
        "No. The insurance does not cover diving.",
        "You cannot claim fines.",
        "140 EUR. Anything else?",
        "不能，等待期内不赔。",
        "无法报销。",
        "Why? Because it is capped.",
    ],
}


@pytest.mark.parametrize(("expected", "reply"), [(kind, one) for kind, own in REPLIES.items() for one in own])
def test_behavior_is_read_from_the_wording(expected, reply):
    assert behavior_of(reply) == expected


def test_a_declared_behavior_goes_before_the_wording():
    item = Item(id="x", question="?", expected_behavior="clarify")
    assert mark_behavior(item, "Tell me more.", "clarify").metrics == {"behavior": 1}
    assert mark_behavior(item, "Which one?", "answer").faults == ["answered, and should have asked back"]
    assert mark_behavior(item, " ", None).faults == ["gave no answer, and should have asked back"]


def test_an_answer_with_every_key_point_is_no_abstention():
    item = Item(id="x", question="?", key_points=["140 EUR"])
    assert not mark_behavior(item, "The policy does not mention Berlin, but Germany is 140 EUR.", None).faults


@pytest.mark.parametrize(
    ("reference", "answer", "faults"),
    [
        ("You have 30 days to file it.", "Thirty days.", []),
        ("You have 30 days to file it.", "You have 90 days to file it.", ["lacks the reference's 30 days"]),
        ("Up to 2.", "See the policy [2].", ["lacks the reference's 2"]),
        ("Your line manager.", "Ask your line manager first.", []),
        ("Your line manager.", "Nobody.", ["has 0% of the reference's words"]),
    ],
)
def test_without_key_points_the_reference_decides(reference, answer, faults):
    assert (
        mark_content(Item(id="x", question="?", ground_truth_answer=reference), answer, 0.5).faults == faults
    )
