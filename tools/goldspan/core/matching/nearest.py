"""The passage that comes closest to a quote that is not there, and what differs."""

from goldspan.core.matching.letters import Letters
from goldspan.core.matching.match import NearMiss
from goldspan.core.matching.seen import SeenLetters
from goldspan.core.matching.sought import Sought, without_any_markup
from goldspan.core.model.chunk import Place
from goldspan.core.text.normalize import token_spans

_LEAST_LIKENESS = 60
# Aligning costs the product of both lengths, so a long quote is found by its opening.
_OPENING_LETTERS = 300
_DIFFERENCES_SHOWN = 3
_Word = tuple[str, int, int]


def nearest_miss(doc_id: str, sought: Sought, seen: SeenLetters) -> NearMiss | None:
    """Finds the passage of a document that is most like the text, if any is like it at all."""
    from rapidfuzz import fuzz
    from rapidfuzz.distance import Levenshtein

    text = without_any_markup(sought.text)
    letters = Letters(text).letters
    found = fuzz.partial_ratio_alignment(
        letters[:_OPENING_LETTERS], seen.letters, score_cutoff=_LEAST_LIKENESS
    )
    if not found or not letters or not seen.letters:
        return None
    slack = 2 * sought.seed
    first, last = max(found.dest_start - slack, 0), min(found.dest_start + len(letters) + slack, len(seen))
    own, theirs = _words(text, 0, len(text)), _words(seen.text, *seen.span(first, last))
    if not theirs:
        return None
    keys, others = [word[0] for word in own], [word[0] for word in theirs]
    # The window is wider than the passage, so it is cut where that brings the two closest.
    margin = range(min(2 * slack, len(others)))
    left = min(margin, key=lambda cut: (Levenshtein.distance(keys, others[cut:]), cut))
    right = min(
        range(max(len(others) - 4 * slack, left + 1), len(others) + 1),
        key=lambda cut: (Levenshtein.distance(keys, others[left:cut]), -cut),
    )
    theirs = theirs[left:right]
    differences = [
        (
            _said(text, own[step.src_start : step.src_end]),
            _said(seen.text, theirs[step.dest_start : step.dest_end]),
        )
        for step in Levenshtein.opcodes(keys, others[left:right])
        if step.tag != "equal"
    ]
    start, end = seen.view.to_document(theirs[0][1], theirs[-1][2])
    words = _said(seen.text, theirs)
    return NearMiss(
        Place(doc_id, start, end),
        seen.document.text.count("\n", 0, start) + 1,
        words,
        fuzz.ratio(letters, Letters(words).letters) / 100,
        tuple(differences[:_DIFFERENCES_SHOWN]),
    )


def _words(text: str, start: int, end: int) -> list[_Word]:
    spans = ((start + left, start + right) for left, right in token_spans(text[start:end]))
    return [(key, left, right) for left, right in spans if (key := Letters(text[left:right]).letters)]


def _said(text: str, words: list[_Word]) -> str:
    return " ".join(text[words[0][1] : words[-1][2]].split()) if words else ""
