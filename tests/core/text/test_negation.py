import pytest

from goldspan.core.anchoring.changes import compare
from goldspan.core.text.negation import DENIAL
from goldspan.features.review.rules.missed import AnswerPart


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Pets are allowed.", "Pets are banned."),
        ("Interns are eligible.", "Interns are ineligible."),
        ("Anybody may enter.", "Nobody may enter."),
        ("Staff can fly.", "Staff cannot fly."),
        ("Staff can fly.", "Staff can’t fly."),
        ("请携带宠物。", "请勿携带宠物。"),
    ],
)
def test_a_denial_in_a_reply_is_a_changed_fact_in_a_document(old, new):
    assert DENIAL.search(new) and not DENIAL.search(old)
    assert compare(old, new).facts == ("negation",)


@pytest.mark.parametrize("text", ["Not only staff may fly.", "No problem.", "两者不同。", "非常方便。"])
def test_an_idiom_denies_nothing(text):
    assert not DENIAL.search(text)


@pytest.mark.parametrize(("verb", "same"), [("may", True), ("cannot", False), ("mustn't", False)])
def test_a_sentence_that_denies_the_evidence_is_no_alternative_to_it(verb, same):
    words = frozenset({"intern", "book", "flight"})
    part = AnswerPart((), words, words, "Interns can book flights.", words)
    assert part.is_stated_by(f"Interns {verb} book flights.", "", "") == same
