import random

import pytest

from goldspan.core.text.sentences import sentence_spans, wrapped_sentence_spans


def test_a_line_that_starts_with_a_number_has_two_readings():
    text = "Rules.\n\nDrivers must be at least\n25. Others take the train.\n\n3. Pay later."
    as_item, wrapped = (
        [text[start:end] for start, end in split(text, 8, len(text))]
        for split in (sentence_spans, wrapped_sentence_spans)
    )
    assert as_item == ["Drivers must be at least", "25. Others take the train.", "3. Pay later."]
    assert wrapped == ["Drivers must be at least\n25.", "Others take the train.", "3. Pay later."]


@pytest.mark.parametrize("seed", range(5))
def test_text_with_full_stops_alone_is_cut_as_any_other(seed):
    rng = random.Random(seed)
    pieces = (
        "Mr.",
        "e.g.",
        "U.S.",
        "No.",
        "Art.",
        "end.",
        'so."',
        "3.",
        "1.5",
        "Word",
        "word",
        "(see).",
        "好.",
    )
    for _ in range(200):
        text = " ".join(rng.choices(pieces, k=8)) + " end"
        assert sentence_spans(text) == sentence_spans(text + "\n")
