"""A person who keeps a replaced name or value is told so."""

import pytest

from tests.features.review.team import review
from tests.repository import item

TEXT = """# Acme travel

## Rates for 2026

Claims go to the Finance Team. Hotels are paid for 30 days, and flats for 30 days as well.

## 报销

请在星云系统提交申请。
"""
CLAIMS = "Claims go to the Finance Team."
STAYS = "Hotels are paid for 30 days, and flats for 30 days as well."


def decided(repo, quote, old, new, *how, **fields):
    repo.write("corpus/policy.md", TEXT)
    repo.put(item("q", quote, **fields))
    repo.replace("corpus/policy.md", old, new)
    return review(repo, "decide", "q", *how).out


@pytest.mark.parametrize(
    ("quote", "old", "new", "answer", "note"),
    [
        (CLAIMS, "Finance Team", "Treasury Office", "To finance.", '"Finance Team" became "Treasury Office"'),
        (CLAIMS, "Acme", "Zenith", "To the Finance Team of Acme.", '"Acme" became "Zenith"'),
        ("请在星云系统提交申请。", "星云", "星河", "星云系统。", '"星云系" became "星河系"'),
        (STAYS, "paid for 30", "paid for 60", "For 30 days.", "30 days, which became 60 days"),
        (CLAIMS, "2026", "2027", "In 2026, the Finance Team.", "2026, which became 2027"),
    ],
)
def test_an_answer_that_keeps_what_was_replaced(repo, quote, old, new, answer, note):
    assert note in decided(repo, quote, old, new, "--accept", ground_truth_answer=answer)


def test_a_new_answer_leaves_the_old_name_in_the_question(repo):
    asked = {"question": "Who takes claims at Acme?", "ground_truth_answer": "Acme's Finance Team."}
    said = decided(repo, CLAIMS, "Acme", "Zenith", "--answer", "Zenith's Finance Team.", **asked)
    assert "the question still has the old words" in said and "the answer still" not in said


@pytest.mark.parametrize(
    ("old", "new", "answer"),
    [
        ("Finance", "Treasury", "To the Treasury Team, which was Finance."),
        ("go to", "must go to", "They go to the Finance Team."),
        ("Acme", "Zenith", "The Finance Team."),
        ("paid for 30", "paid for 60", "The Finance Team."),
    ],
)
def test_an_answer_that_is_still_right_draws_no_note(repo, old, new, answer):
    assert "still" not in decided(repo, CLAIMS, old, new, "--accept", ground_truth_answer=answer)
