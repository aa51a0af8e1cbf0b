"""Old and new text with the differing words marked, and whether a fact is among them."""

from rapidfuzz.distance import Indel

from goldspan.core.documents.markers import marker_at
from goldspan.core.model.verdict import Change, FactKind
from goldspan.core.text.clause_numbers import find_clause_numbers
from goldspan.core.text.negation import ALWAYS_DENIES
from goldspan.core.text.normalize import fold_typography, token_spans
from goldspan.core.text.numerals import HAN_DIGIT, HAN_POWER
from goldspan.core.text.patterns import lazy_pattern
from goldspan.core.text.quantities import find_dates

NEGATION = lazy_pattern(
    rf"(?i){ALWAYS_DENIES}|\b(?:no|not|non|except|unless|(?:exclud|prohibit|forbid)\w+)\b"
    r"|[不未无非没否勿禁]|除外|~~"
)
"""What may reverse a document's statement.

It is wider than `DENIAL`, since a miss would hide a changed fact. Exceptions and striking out count, and so
do idioms, which a single changed word does not show.
"""
_NUMBER = lazy_pattern(
    r"(?i)\d|[%‰<>≤≥零〇一二两三四五六七八九十百千万亿半]|\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten"
    r"|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion|half|twice)\b"
)
_ONE_PIECE = lazy_pattern(rf"(?:{HAN_DIGIT}|{HAN_POWER}){{2,}}|(?i:n’t)\b")
_DATE_WORD = lazy_pattern(
    r"\b(?:(?:Jan|Febr)uary|March|April|June|July|August|October|(?:Sept|Nov|Dec)ember"
    r"|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|(?:19|20)\d\d)\b"
)
LOOKS_ONLY = frozenset("*_`\"'")
"""Marks that change how words look, and not what they say."""
# A changed day of the month is told from a changed number by what stands this close to it.
_DATE_REACH = 24
# Where a clause's own number may stand: at the start, in a chain of headings, or on a line after a sentence.
_CLAUSE_START = lazy_pattern(r"(?:^| > |(?<=[.:;。：；\n])\s*\n|\n(?=#))[\s#*>…]*")
_BETWEEN_HEADINGS = lazy_pattern(r" > (?=[A-Z]|(?![零一二两三四五六七八九十])[\u4e00-\u9fff])")


def compare(old: str, new: str) -> Change:
    """Marks the words in which two texts differ."""
    old_spans, old_words = _tokens(old)
    new_spans, new_words = _tokens(new)
    removed: list[tuple[int, int]] = []
    added: list[tuple[int, int]] = []
    for step in Indel.opcodes(old_words, new_words):
        if step.tag != "equal" and step.src_start < step.src_end:
            removed.append((old_spans[step.src_start][0], old_spans[step.src_end - 1][1]))
        if step.tag != "equal" and step.dest_start < step.dest_end:
            added.append((new_spans[step.dest_start][0], new_spans[step.dest_end - 1][1]))
    sides = ((_without_clause_numbers(old), removed), (_without_clause_numbers(new), added))
    facts = {kind for text, spans in sides for at in spans for kind in _facts(text, *at)}
    return Change(
        _marked(old, removed, "[-", "-]"),
        _marked(new, added, "{+", "+}"),
        tuple(old[start:end] for start, end in removed),
        tuple(new[start:end] for start, end in added),
        tuple(sorted(facts, reverse=True)),
        (old, new),
    )


def compared_spans(text: str) -> list[tuple[int, int]]:
    """The pieces by which two texts are compared. A number in Han characters is one, and so is can’t."""
    inside = {at for found in _ONE_PIECE.finditer(text) for at in range(found.start() + 1, found.end())}
    spans: list[tuple[int, int]] = []
    for start, end in token_spans(text):
        spans.append((spans.pop()[0] if start in inside else start, end))
    return spans


def _tokens(text: str) -> tuple[list[tuple[int, int]], list[str]]:
    tokens = [(span, "".join(fold_typography(text[slice(*span)]).split())) for span in compared_spans(text)]
    tokens = [(span, word) for span, word in tokens if word not in LOOKS_ONLY]
    return [span for span, _ in tokens], [word for _, word in tokens]


def _without_clause_numbers(text: str) -> str:
    """Blanks the numbers of clauses, which are addresses and no facts. Offsets stay as they are."""
    ranges = [(one.start, one.end) for one in find_clause_numbers(text)]
    ranges += (found.span() for found in _BETWEEN_HEADINGS.finditer(text))
    for start, at in (found.span() for found in _CLAUSE_START.finditer(text)):
        marker = marker_at(text[at:].partition("\n")[0])
        if marker and not marker.doubtful and text[at + marker.end :][:2].strip():
            ranges.append((start, at + marker.end))
    for start, end in ranges:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def _facts(text: str, start: int, end: int) -> list[FactKind]:
    words, base = text[start:end], max(0, start - _DATE_REACH)
    dates = find_dates(text[base : end + _DATE_REACH])
    dated = any(base + date.start < end and start < base + date.end for date in dates)
    found: dict[FactKind, object] = {
        "negation": NEGATION.search(words),
        "date": dated or _DATE_WORD.search(words),
        "number": not dated and _NUMBER.search(words),
    }
    return [kind for kind, present in found.items() if present]


def _marked(text: str, spans: list[tuple[int, int]], opening: str, closing: str) -> str:
    pieces, done = [], 0
    for start, end in spans:
        pieces += [text[done:start], opening, text[start:end], closing]
        done = end
    return "".join([*pieces, text[done:]])
