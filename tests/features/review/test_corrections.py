"""After a correction, the outdated answer fails and the new one passes."""

import pytest

from goldspan.core.model.item import Item
from goldspan.core.model.reviews import Label
from goldspan.features.evaluate.rules.generation import mark_content
from goldspan.features.review.rules.correction import Grounds, answered
from goldspan.features.review.rules.same_facts import same_facts
from tests.features.review.team import HOTEL, TIPS, raise_cap, review
from tests.repository import item


def corrected(old, new, cited, changes=(), label=None, **fields):
    item = Item(id="q", question="What is the rule?", ground_truth_answer=old, **fields)
    return answered(item, Label(answer_holds=False, answer=new, **label or {}), Grounds(cited, changes))


def passes(item, answer):
    return not mark_content(item, answer, 0.5).faults


WAITING = "主险的等待期为90天，附加门诊险的等待期为7天。"


@pytest.mark.parametrize(
    ("old", "new", "cited", "fields"),
    [
        ("主险30天，附加门诊险7天。", "主险90天，附加门诊险7天。", WAITING, {"key_points": ["30天", "7天"]}),
        ("主险30天，附加门诊险7天。", "门诊7天；其余要等九十天。", WAITING, {"key_points": ["30天", "7天"]}),
        ("主险30天，附加门诊险7天。", "主险90天，附加门诊险7天。", WAITING, {"key_points": ["7天"]}),
        ("Up to 140 EUR.", "Up to 155 EUR.", "The cap is 155 EUR.", {}),
        (
            "Up to 140 EUR.",
            "Up to 155 EUR.",
            "The cap is 155 EUR.",
            {"key_points": [{"amount": 140, "unit": "EUR"}], "forbidden_claims": ["155 EUR"]},
        ),
        (
            "Book second class and keep the ticket.",
            "Book first class and keep the ticket.",
            "Staff travel first class. Keep the ticket.",
            {"key_points": ["second class", "ticket"]},
        ),
        (
            "Your manager approves trips abroad.",
            "The finance team approves trips abroad.",
            "Trips abroad are approved by the finance team.",
            {},
        ),
        (
            "Tips are never paid, so leave them off the receipt.",
            "Tips are paid, so put them on the receipt.",
            "Tips are paid if the receipt shows them.",
            {"key_points": ["receipt"], "forbidden_claims": ["tips are paid"]},
        ),
        (
            "可以报销小费，需要发票。",
            "不可以报销小费，需要发票。",
            "小费不予报销。",
            {"key_points": ["发票"]},
        ),
        (
            "Meals are 20 EUR and taxis are 30 EUR.",
            "Meals are 30 EUR and taxis are 20 EUR.",
            "We pay 30 EUR for meals and 20 EUR for taxis.",
            {"key_points": ["20 EUR", "30 EUR"]},
        ),
    ],
)
def test_the_outdated_answer_fails_and_the_new_one_passes(old, new, cited, fields):
    item = corrected(old, new, cited, **fields)
    # With other words in front, since a copy of the reference always passes.
    assert passes(item, f"Well: {new}") and not passes(item, old)


def test_a_rewording_adds_no_claim():
    for new in ("At most 140 EUR per night.", "The limit for one night is 140 EUR."):
        item = corrected("Up to 140 EUR a night.", new, "Lodging is 140 EUR.", key_points=["140 EUR"])
        assert (item.key_points, item.forbidden_claims) == (("140 EUR",), ())


def test_claims_that_a_person_wrote_stand():
    label = {"key_points": ["7天"], "forbidden_claims": []}
    item = corrected("主险30天，门诊7天。", "主险90天，门诊7天。", WAITING, label=label, key_points=["30天"])
    assert (item.key_points, item.forbidden_claims) == (("7天",), ())


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("155 EUR a night", "155 EUR per night", True),
        ("10日", "十日", True),
        ("最多500元。", "不超过五百元", True),
        ("Up to €155 a night.", "at most 155 EUR per night", True),
        ("In Berlin, 155 EUR.", "155 EUR", True),
        ("By 1 March 2026.", "by 2026-03-01", True),
        ("155 EUR a night", "155 EUR a week", False),
        ("155 EUR", "155 USD", False),
        ("At least 155 EUR", "155 EUR", False),
        ("155 EUR for managers", "155 EUR", False),
        ("Not 155 EUR", "155 EUR", False),
        ("Berlin or Paris, 155 EUR", "Berlin, 155 EUR", False),
        ("主险90天，附加险7天", "主险7天，附加险90天", False),
        ("Plan A costs 5 EUR", "Plan B costs 5 EUR", False),
        ("Tips are paid.", "Tips aren't paid.", False),
        ("10个工作日", "10日", False),
        ("C++", "C#", False),
    ],
)
def test_answers_agree_only_on_the_same_facts(one, other, same):
    question = "Is it not plan B in Berlin or Paris?"
    assert same_facts(one, other, question) == same_facts(other, one, question) == same


def test_a_suggested_update_tells_the_answers_apart_too(team):
    team.put(item("hotel", HOTEL, ground_truth_answer="140 EUR in Germany.", key_points=["Germany"]))
    raise_cap(team)
    review(team, "decide", "hotel", "--update")
    assert team.items()["hotel"]["key_points"] == ["Germany", "150 EUR"]


def test_a_forbidden_claim_is_shown_flagged_and_replaced_when_a_rule_is_reversed(team):
    fields = {"ground_truth_answer": "Tips are never paid.", "forbidden_claims": ["we refund tips"]}
    team.put(item("tips", TIPS, **fields))
    team.replace("corpus/policy.md", "never paid", "paid")
    assert "forbidden claims: we refund tips" in review(team, "list", "tips").out
    assert (
        "still forbids `we refund tips`" in review(team, "decide", "tips", "--answer", "They are paid.").out
    )
    review(team, "list", "tips")
    assert "forbids a claim" in review(team, "decide", "tips", "--forbid", "are paid", code=2).err
    review(team, "decide", "tips", "--forbid", "-")
    assert "forbidden_claims" not in team.items()["tips"]
