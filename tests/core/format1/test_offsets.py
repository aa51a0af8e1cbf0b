import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldspan.core.format1.offsets import ReaderText

FURNITURE = ("Handbook", "Page 1")


def carried(old, new):
    """`old` marks the passage with braces."""
    start, end, old = old.index("{"), old.index("}") - 1, old.replace("{", "").replace("}", "")
    (left, right), whole = ReaderText(old, FURNITURE).find_in(ReaderText(new, FURNITURE), start, end)
    return f"{new[:left]}{{{new[left:right]}}}{new[right:]}" if whole else None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Yes. {We pay\nPage 7\nHandbook\n$5 (net).} No.", "Yes. {We pay $5 (net).} No."),
        ("A.\n{Handbook\n• Book it.} B.", "A.\n- {Book it.} B."),
        ("City Cap\nRome {by\nPage 2\nCity Cap\nnight}", "| City | Cap |\n| Rome | {by night} |"),
        ("Cap: {≥ 5%}; more", "Cap:\t{≥5%}; more"),
        ("Steps:\n{1. Ask first.\n2. Book.}\nEnd", "Steps:\n(a) {Ask first.\n(b) Book.}\nEnd"),
        ("| A | 28 |\n| B | {28} |", "B\t{28}\nA\t28"),
        ("Menu: Leave\n\n# {Leave}\n\nStaff have 28 days.", "{Leave}\nStaff have 28 days."),
        ("| A | ✓ |\n| B | {✓} |", "A\t✓\nB\t{✓}"),
        ("{The oﬃce is open^[1] daily.} Come.", "{The office is open daily.} Come."),
        ("甲。{等待期为\n九十天。}乙。", "甲。{等待期为九十天。}乙。"),
    ],
)
def test_a_passage_is_found_with_its_punctuation(old, new):
    assert carried(old, new.replace("{", "").replace("}", "")) == new


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Rooms. {Suites are not paid.} Taxis.", "Rooms. Suites are paid. Taxis."),
        (
            "Interns. {It is paid.} Directors fly first. It is paid.",
            "Interns. Directors fly first. It is paid.",
        ),
        ("{Hidden.}", ""),
    ],
)
def test_words_that_the_other_reader_leaves_out_are_not_carried(old, new):
    assert carried(old, new) is None


@given(st.lists(st.sampled_from(["cap", "is", "28", "等待期", "paid."]), min_size=1, max_size=40), st.data())
def test_any_run_of_words_keeps_its_place_among_repeats(words, data):
    first = data.draw(st.integers(0, len(words) - 1))
    last = data.draw(st.integers(first, len(words) - 1))
    marked = list(words)
    marked[first] = "{" + marked[first]
    marked[last] += "}"
    assert carried("\nHandbook\n".join(marked), " ".join(words)) == " ".join(marked)
