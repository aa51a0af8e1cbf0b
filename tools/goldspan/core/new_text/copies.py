"""Near-copies of an item's evidence: sentences that say nearly the same, and how their facts differ."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from goldspan.core.anchoring.changes import NEGATION
from goldspan.core.documents.model import Range
from goldspan.core.model.chunk import Place
from goldspan.core.model.record import digest_of
from goldspan.core.new_text.prose import Prose, Sentence, Stretch, plain_words, topic_words
from goldspan.core.text.normalize import fold_typography, has_han, letters_and_numbers, token_spans, words
from goldspan.core.text.quantities import Amount, split_at_quantities

Likeness = Literal["same", "reworded", "facts", "facts and words", "subject"]
"""What differs: nothing, only words, only facts, both, or what the sentence is about."""

EXCEPTION = re.compile(
    r"(?i)\b(?:except\w*|unless|however|only|provided that|notwithstanding|no longer|waived|repealed|revoked"
    r"|(?:does|do|shall) not apply|withdrawn|suspended|superseded)\b"
    r"|除外|除非|例外|但|[仅僅]|不再|不[适適]用|[废廢]止|作废|失效"
)
_CLAUSE_NUMBER = re.compile(
    r"\A(?:第\w{1,8}?[条條款]|[(（]\w{1,3}[)）]|\d+(?:\.\d+)+\.?(?= [A-Z])|\d+[.)](?= )|\w{1,2}、)\s*"
)
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_PARTY = re.compile(r"(?i)\b(?:your?|we|our)\b")
_DIFFERENCES = {
    "number": "another number",
    "date": "another date",
    "negation": "a negation added or dropped",
    "exception": "an exception added or dropped",
}
_SHARED_WORDS = 0.6
# A sentence with fewer words than this says little without its heading.
_SELF_CONTAINED = 3
ALIKE_HEADINGS = 80
_MOST_SENTENCES = 12
# Boilerplate brings the same pairs of sentences again and again.
_REMEMBERED = 1 << 15


class Statement(NamedTuple):
    """A sentence, with the nearest heading above it and the sentence that follows in its paragraph."""

    start: int
    end: int
    words: str
    heading: str
    following: str
    following_end: int


class Probe(NamedTuple):
    """A sentence of an item's evidence."""

    words: str
    heading: str
    following: str
    quoted: str
    """The part of it that the evidence covers."""


class NearCopy(NamedTuple):
    """A sentence that is like a sentence of the evidence."""

    place: Place
    title: str
    """That of its document."""
    words: str
    heading: str
    likeness: Likeness
    facts: tuple[str, ...]
    """The kinds of fact that differ."""
    signature: str
    """A digest of its facts."""


def statements(prose: Prose, start: int, end: int) -> Iterator[Statement]:
    """Yields the sentences that a range touches."""
    for stretch in prose.stretches_at(start, end):
        yield from _statements(prose, stretch, start, end)


def _statements(prose: Prose, stretch: Stretch, start: int, end: int) -> Iterator[Statement]:
    for one, after in zip(stretch.sentences, [*stretch.sentences[1:], None], strict=True):
        if one.start < end and start < one.end:
            after = after if after and after.paragraph == one.paragraph else None
            following = (prose.words(after), after.end) if after else ("", one.end)
            yield Statement(one.start, one.end, said_at(prose, one), heading_of(stretch.headings), *following)


def said_at(prose: Prose, place: Sentence | Range) -> str:
    """Returns a sentence's words without the number of its clause."""
    return _CLAUSE_NUMBER.sub("", prose.words(place))


def heading_of(headings: Sequence[str]) -> str:
    """Returns the words of the nearest heading."""
    return _plain_heading(headings[-1]) if headings else ""


_plain_heading = lru_cache(_REMEMBERED)(plain_words)


@lru_cache(_REMEMBERED)
def without_digits(heading: str) -> str:
    """Returns a heading as it is compared with another."""
    return _DIGITS.sub("", heading)


def probes(prose: Prose, place: Place) -> list[Probe]:
    """Lists the sentences of a piece of evidence."""
    _, start, end = place
    found = []
    for one in statements(prose, start, end):
        quoted = said_at(prose, (max(start, one.start), min(end, one.end)))
        found.append(Probe(one.words, one.heading, one.following, quoted))
    return found[:_MOST_SENTENCES]


class ProbeOutline(NamedTuple):
    """What a sentence must be like, to be compared with a probe."""

    words: set[str]
    needed: int
    """How many of those it must have."""
    longest: int
    """How many distinct words it may have."""
    heading: str | None
    """If the probe says little without its heading: that, which the sentence's must be like."""


def outline_of(probe: Probe) -> ProbeOutline:
    """A near-copy has most of a probe's words, and not too many others."""
    own, longest = _content(probe.words), 2 * len(topic_words(probe.words)) + 12
    heading = without_digits(probe.heading) if _is_short(probe) else None
    return ProbeOutline(own, max(1, math.ceil(_SHARED_WORDS * len(own))), longest, heading)


@lru_cache(_REMEMBERED)
def keeps_most_words(probe: Probe, other: str) -> bool:
    """Whether a sentence has most of a probe's words in their order, as every near-copy does."""
    removed, allowed = " ".join(_aligned(probe, other)[0]), (1 - _SHARED_WORDS) * len(words(probe.words))
    return len(words(_without_facts(removed))) <= allowed


def near_copy(
    probe: Probe, other: Statement, asked: frozenset[str], doc_id: str, title: str
) -> NearCopy | None:
    """Compares a sentence with a probe. `asked` are the question's words. None if it says something else."""
    if (probe.words, probe.heading, probe.following) == (other.words, other.heading, other.following):
        return NearCopy(
            Place(doc_id, other.start, other.end), title, other.words, other.heading, "same", (), ""
        )
    headings = without_digits(probe.heading), without_digits(other.heading)
    if (_is_short(probe) and fuzz.ratio(*headings) < ALIKE_HEADINGS) or not keeps_most_words(
        probe, other.words
    ):
        return None
    anywhere = Statement(0, 0, other.words, "", other.following, 0)
    if not (found := _compared(probe, anywhere, asked if has_han(probe.words) else frozenset())):
        return None
    likeness, facts, signature, qualified = found
    place = Place(doc_id, other.start, other.following_end if qualified else other.end)
    return NearCopy(place, title, other.words, other.heading, likeness, facts, signature)


@lru_cache(_REMEMBERED)
def _is_short(probe: Probe) -> bool:
    return len(_content(probe.words)) < _SELF_CONTAINED


@lru_cache(_REMEMBERED)
def _compared(
    probe: Probe, other: Statement, asked: frozenset[str]
) -> tuple[Likeness, tuple[str, ...], str, bool] | None:
    """The likeness, the facts that differ, their digest, and whether the next sentence adds an exception."""
    removed, added, counterpart = _aligned(probe, other.words)
    # The other cells of a row are other facts, while a negation anywhere in a sentence turns all of it.
    is_row = probe.words.startswith("|")
    old = _facts(probe.quoted, probe.quoted if is_row else probe.words)
    new = _facts(counterpart, counterpart if is_row else other.words)
    facts = [kind for kind in old if old[kind] != new[kind]]
    qualified = EXCEPTION.search(other.following) and not _is_rewording(probe.following, other.following)
    facts += ["exception"] if qualified and "exception" not in facts else []
    lost, gained = (_without_facts(" ".join(part)) for part in (removed, added))
    likeness: Likeness = "same" if _letters(probe.quoted) == _letters(counterpart) else "reworded"
    other_party = _names_party(lost, gained, other.words) or _names_party(gained, lost, probe.words)
    if other_party or (_content(lost) and _content(gained) and _names_subject(lost, gained, probe, asked)):
        likeness = "subject" if facts or likeness == "reworded" else likeness
    elif facts:
        likeness = "facts and words" if _content(lost) and _content(gained) else "facts"
    elif _is_short(probe) and _content(gained):
        return None
    signature = digest_of([new, bool(qualified)])[:4] if facts else ""
    return likeness, tuple(facts), signature, bool(qualified)


def counterparts(probe: Probe, copies: Sequence[NearCopy], own: str) -> list[NearCopy]:
    """Of a probe's near-copies, those that stand for it and not for another sentence of document `own`."""
    siblings = [copy for copy in copies if copy.place.doc_id == own]
    found = (
        copy
        for copy in copies
        if copy in siblings or all(_closeness(copy, probe) >= _closeness(copy, one) for one in siblings)
    )
    return sorted(found, key=lambda copy: -_closeness(copy, probe))


def copy_reason(copy: NearCopy) -> str:
    """Says how a near-copy differs from the evidence."""
    if not copy.facts:
        return "another edition words the evidence differently"
    differing = " and ".join(_DIFFERENCES[kind] for kind in copy.facts)
    return f"it says nearly what the evidence says, with {differing}"


def _closeness(one: NearCopy, other: Probe | NearCopy) -> float:
    """How alike two sentences are, with their headings, from 0 to 100. Their numbers count least."""
    texts = [f"{side.heading} {side.words}".casefold() for side in (one, other)]
    return 0.9 * fuzz.ratio(*(_DIGITS.sub("", text) for text in texts)) + 0.1 * fuzz.ratio(*texts)


@lru_cache(1 << 11)
def _tokens(words: str) -> tuple[str, list[Range], list[str]]:
    spans = token_spans(text := fold_typography(words))
    return text, spans, [text[start:end].casefold() for start, end in spans]


@lru_cache(16)
def _aligned(probe: Probe, other: str) -> tuple[list[str], list[str], str]:
    """The stretches that the other sentence drops and adds, and its counterpart of the quoted part."""
    sides = _tokens(probe.words), _tokens(other)
    texts, spans, tokens = [one[0] for one in sides], [one[1] for one in sides], [one[2] for one in sides]

    def cut(side: int, first: int, end: int) -> str:
        return texts[side][spans[side][first][0] : spans[side][end - 1][1]] if first < end else ""

    steps = Indel.opcodes(*tokens)
    removed = [cut(0, step.src_start, step.src_end) for step in steps if step.tag != "equal"]
    added = [cut(1, step.dest_start, step.dest_end) for step in steps if step.tag != "equal"]
    quoted = fold_typography(probe.quoted).strip()
    if (at := texts[0].find(quoted)) < 0:
        return removed, added, other
    # The counterpart lies between the nearest tokens outside the quote that both sentences have.
    equal = (step for step in steps if step.tag == "equal")
    kept = [
        (spans[0][s.src_start + n], s.dest_start + n) for s in equal for n in range(s.src_end - s.src_start)
    ]
    first = max((twin + 1 for span, twin in kept if span[1] <= at), default=0)
    end = min((twin for span, twin in kept if span[0] >= at + len(quoted)), default=len(tokens[1]))
    return removed, added, cut(1, first, end)


@lru_cache(_REMEMBERED)
def _facts(quoted: str, sentence: str) -> dict[str, object]:
    numbers, dates = [], []
    for part in split_at_quantities(fold_typography(quoted)):
        if isinstance(part, str):
            numbers += _DIGITS.findall(part)
        elif isinstance(part, Amount):
            numbers.append(f"{part.value.normalize():f} {part.unit}")
        else:
            dates.append(f"{part.year}-{part.month}-{part.day}")
    return {
        "number": sorted(numbers),
        "date": sorted(dates),
        "negation": len(NEGATION.findall(EXCEPTION.sub("", sentence))),
        "exception": len(EXCEPTION.findall(sentence)),
    }


@lru_cache(_REMEMBERED)
def _without_facts(text: str) -> str:
    rest = " ".join(part for part in split_at_quantities(text) if isinstance(part, str))
    return NEGATION.sub(" ", EXCEPTION.sub(" ", _DIGITS.sub(" ", rest)))


def _content(text: str) -> set[str]:
    return {word for word in topic_words(text) if not word.isdigit()}


def _letters(text: str) -> str:
    return letters_and_numbers(text.replace("_", ""))


def _is_rewording(one: str, other: str) -> bool:
    return bool(EXCEPTION.search(one)) and fuzz.ratio(one, other) >= 100 * _SHARED_WORDS


def _names_party(ours: str, theirs: str, their_sentence: str) -> bool:
    """Whether the words that differ are just "you" or "we" on one side, and a name on the other."""
    if _content(ours) or not _PARTY.search(ours):
        return False
    opening, names = their_sentence.partition(" ")[0], [word for word in theirs.split() if _content(word)]
    return bool(names) and all(word[0].isupper() and word != opening for word in names)


def _names_subject(lost: str, gained: str, probe: Probe, asked: frozenset[str]) -> bool:
    """Whether a name gave way to another. Chinese has no capitals, so there the question must tell."""
    if has_han(lost):
        return not asked.isdisjoint(_content(lost))
    opening = probe.words.partition(" ")[0]
    named = any(word[0].isupper() and word != opening for word in lost.split())
    return named and any(word[0].isupper() for word in gained.split())
