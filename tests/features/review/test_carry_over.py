import pytest

from goldspan.core.model.item import Item
from goldspan.features.review.rules.carry_over import Replacement, carry_over, renamed


def item(answer=None, **fields):
    return Item.model_validate({"id": "a", "question": "What?", "ground_truth_answer": answer} | fields)


@pytest.mark.parametrize(
    ("old", "new", "answer", "expected"),
    [
        ("The cap is 140 EUR.", "The cap is 160 EUR.", "140 EUR a night.", "160 EUR a night."),
        ("The cap is 1400 EUR.", "The cap is 1600 EUR.", "€1,400", "€1,600"),
        ("Claim within 30 days.", "Claim within 60 days.", "A thirty-day limit", "A 60-day limit"),
        ("Claim within 30 days.", "Claim within 2 months.", "30 days", "2 months"),
        ("Claim within 30 days.", "You have 45 days for a claim.", "30", "45"),
        ("Claim within 30 days.", "Claim within 60 days.", "30 EUR", "30 EUR"),
        ("140", "160", "140 EUR", "160 EUR"),
        (
            "A is 30 days, B is 60 days.",
            "A is 60 days, B is 90 days.",
            "30 days or 60 days",
            "60 days or 90 days",
        ),
        ("A costs $10, B costs $20.", "B costs $25, A costs $10.", "$10 and $20", "$10 and $25"),
        ("住宿上限为五百元。", "住宿上限为六百元。", "每晚500元", "每晚600元"),
        ("住宿上限为500元。", "住宿上限为600元。", "每晚五百元", "每晚600元"),
        ("It ends on 1 March 2026.", "It ends on 1 May 2027.", "On 2026-03-01.", "On 1 May 2027."),
        ("It ends on 1 March 2026.", "It ends on 1 May 2027.", "In 2026.", "In 2027."),
        ("It ends on 1 March 2026.", "It ends on 9 March 2026.", "In March 2026.", "In March 2026."),
        # Which of the two the answer means is not known.
        ("A is 30 days, B is 30 days.", "A is 30 days, B is 60 days.", "30 days", "30 days"),
        ("The cap is 140 EUR.", "There is no cap.", "140 EUR", "140 EUR"),
    ],
)
def test_the_answer_takes_the_new_value(old, new, answer, expected):
    assert carry_over(item(answer), [(old, new)]).ground_truth_answer == expected


def test_claims_keep_their_form_and_a_forbidden_claim_that_came_true_turns_round():
    old = item(
        "140 EUR until 1 March 2026",
        key_points=[{"amount": 140, "unit": "EUR"}, {"date": "2026-03-01"}, {"any_of": ["€140", "capped"]}],
        forbidden_claims=["160 EUR", "more than 140 EUR", "no cap"],
    )
    texts = [("The cap is 140 EUR until 1 March 2026.", "The cap is 160 EUR until 2 April 2027.")]
    assert carry_over(old, texts) == item(
        "160 EUR until 2 April 2027",
        key_points=[{"amount": 160, "unit": "EUR"}, {"date": "2027-04-02"}, {"any_of": ["€160", "capped"]}],
        forbidden_claims=["140 EUR", "more than 160 EUR", "no cap"],
    )
    assert carry_over(old, [(texts[0][0], texts[0][0])]) == old


@pytest.mark.parametrize(
    ("old", "new", "text", "expected"),
    [
        ("TTS", "DSO", "TTS's WATTS, 用TTS的", "DSO's WATTS, 用DSO的"),
        ("Acme", "Acme Cloud", "Acme Cloud and Acme", "Acme Cloud and Acme Cloud"),
        ("星云", "银河", "星云平台", "银河平台"),
    ],
)
def test_a_name_is_replaced_where_it_stands_whole(old, new, text, expected):
    before, after = (item(one, question=one, key_points=[one]) for one in (text, expected))
    assert renamed(before, [Replacement(old, new)]) == after
