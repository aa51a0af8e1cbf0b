import json

import pytest

import goldspan

TEXT = "# Hotels\n\nThe cap is 140 EUR. Breakfast is extra.\n\n# 交通\n\n每次最多五百元。\n"


@pytest.mark.parametrize(
    ("quote", "new", "expected"),
    [
        ("The cap is 140 EUR.", TEXT, "unchanged"),
        ("The cap is 140 EUR.", TEXT.replace("\n", "\r\n"), "moved"),
        ("The cap is 140 EUR.", TEXT.replace("140", "160"), "edited"),
        ("The cap is 140 EUR.", TEXT.replace("Hotels", "Hostels for interns"), "context_changed"),
        ("The cap is 140 EUR.", "", "deleted"),
        ("每次最多五百元。", TEXT.replace("五", "八"), "edited"),
    ],
)
def test_a_span_and_its_stored_form_get_the_verdict(quote, new, expected):
    span = goldspan.pin(TEXT, quote)
    assert TEXT[span.start_char : span.end_char] == quote
    found = goldspan.verdict(span, new)
    assert (found.verdict, found.holds) == (expected, expected in ("unchanged", "moved"))
    assert goldspan.verdict(json.loads(json.dumps(span.stored())), new) == found


def test_a_repeated_quote_needs_its_start():
    with pytest.raises(goldspan.InputError, match="start="):
        goldspan.pin("Ask first. Ask first.", "Ask first.")
    assert goldspan.pin("Ask first. Ask first.", "Ask first.", start=11).start_char == 11


@pytest.mark.parametrize(("text", "quote"), [(TEXT, "Absent."), (TEXT, " "), (TEXT, None), (b"cap", "cap")])
def test_what_cannot_be_pinned_is_bad_input(text, quote):
    with pytest.raises(goldspan.InputError):
        goldspan.pin(text, quote)


def test_an_unpinned_span_gets_no_verdict():
    with pytest.raises(goldspan.InputError, match="not pinned"):
        goldspan.verdict({"doc_id": "a.md", "quote": "The cap is 140 EUR."}, TEXT)
