"""How far the context of a quote reaches, as docs/reference/verdicts.md promises it.

That is 700 bytes of its own paragraph each way, and into the adjacent paragraph within 200 bytes of it.
"""

import pytest

from tests.core.anchoring.documents import anchor

# The quote, a short sentence to fill the distance, and a remark on the quote before and after its change.
TEXTS = {
    "en": ("Lodging is capped at 140 EUR per night. ", "Keep bills. ", "Staff only. ", "Board only. "),
    "zh": ("住宿费每晚上限为六百元。", "留发票。", "限员工。", "限董事。"),
}
pytestmark = [
    pytest.mark.parametrize("language", TEXTS),
    pytest.mark.parametrize("side", ["before", "after"]),
]


def after_a_change(language, side, *, own_bytes, adjacent_bytes=None):
    """Changes a remark beyond so much of the quote's paragraph and, if given, so much of the next one."""
    quote, filler, *remarks = TEXTS[language]
    size = len(filler.encode())
    between = [filler * (own_bytes // size)]
    if adjacent_bytes is not None:
        between += ["\n\n", filler * (adjacent_bytes // size)]
    order = 1 if side == "after" else -1
    old, new = ("".join([quote, *between, remark, filler * 5][::order]) for remark in remarks)
    return anchor(old, new, quote.strip())


def test_a_change_at_the_far_end_of_its_own_paragraph_is_seen(language, side):
    assert after_a_change(language, side, own_bytes=684).verdict == "context_changed"


def test_a_change_beyond_that_needs_no_review(language, side):
    assert after_a_change(language, side, own_bytes=732).holds


def test_a_change_deep_in_the_adjacent_paragraph_is_seen_from_the_edge(language, side):
    assert after_a_change(language, side, own_bytes=0, adjacent_bytes=180).verdict == "context_changed"


def test_a_change_in_the_adjacent_paragraph_is_seen_from_well_inside(language, side):
    assert after_a_change(language, side, own_bytes=192, adjacent_bytes=48).verdict == "context_changed"


def test_the_adjacent_paragraph_needs_no_review_from_further_inside(language, side):
    assert after_a_change(language, side, own_bytes=300, adjacent_bytes=0).holds
