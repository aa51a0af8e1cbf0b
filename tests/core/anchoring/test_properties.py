from hypothesis import given, settings
from hypothesis import strategies as st

from goldspan.core.text.normalize import same_wording
from tests.core.anchoring.documents import anchor

WORDS = [
    "claim",
    "within",
    "days",
    "not",
    "hotel",
    "30",
    "1.5",
    "5%",
    "EUR",
    "等待期",
    "不承担",
    "费用",
    "may",
]
word = st.sampled_from(WORDS)
sentence = st.tuples(st.lists(word, min_size=2, max_size=8), st.sampled_from(".。")).map(
    lambda parts: " ".join(parts[0]).capitalize() + parts[1]
)
paragraph = st.lists(sentence, min_size=1, max_size=4).map(" ".join)
body = st.lists(paragraph, max_size=3).map("\n\n".join)
noise = st.text(alphabet="ab1 .\n#|-*_`~<>![]()=:第条。\u0301\U0001f680", max_size=120)


def document(first, before, quote, after, last):
    head = f"# Title\n\n## First\n\n{first}\n\n## Own\n\n{before} "
    return f"{head}{quote} {after}\n\n## Last\n\n{last}\n", len(head)


@given(body, body, sentence, body, body, body, body)
def test_text_in_another_section_never_changes_the_state(first, before, quote, after, last, first2, last2):
    old, start = document(first, before, quote, after, last)
    new, moved_to = document(first2, before, quote, after, last2)
    found = anchor(old, new, quote, start)
    assert (found.holds, found.place.start_char) == (True, moved_to)


@given(body, body, st.lists(word, min_size=1, max_size=8), body, st.data())
def test_a_changed_word_never_passes(first, before, words, after, data):
    position = data.draw(st.integers(0, len(words) - 1))
    other = data.draw(word.filter(lambda other: other != words[position]))
    quote, changed = " ".join(words), " ".join([*words[:position], other, *words[position + 1 :]])
    old, start = document(first, before, quote, after, quote)
    assert not anchor(old, document(first, before, changed, after, quote)[0], quote, start).holds


@settings(max_examples=300)
@given(noise, noise.filter(str.strip), noise, noise)
def test_any_span_of_any_text_pins_and_only_its_wording_passes(before, quote, after, other):
    text = before + quote + after
    assert anchor(text, text, quote, len(before)).verdict == "unchanged"
    for new in (other + text, before + other + after, {"renamed.md": text + other}):
        found = anchor(text, new, quote, len(before))
        assert not found.holds or same_wording(quote, found.text)
