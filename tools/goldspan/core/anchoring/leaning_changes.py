"""How the texts that a quote leans on differ from the pinned ones."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from goldspan.core.anchoring.changes import compare
from goldspan.core.anchoring.definitions import OPEN_END
from goldspan.core.anchoring.leanings import MARK_LENGTH, LeanedOn, Leanings, sentence_mark, sentence_marks
from goldspan.core.anchoring.page import CUT, DistantChange
from goldspan.core.model.evidence import Context, Leaning
from goldspan.core.text.clause_numbers import find_clause_numbers
from goldspan.core.text.meaning import meaning
from goldspan.core.text.sentences import sentences

_BETWEEN_LISTED = re.compile(r",? (?:and |or )?|条[、和及]第")


class _Wording(NamedTuple):
    subject: str
    added: str = ""
    """Empty where a text that was not pinned says nothing new about the quote."""


_WORDINGS = {
    "term": _Wording('the definition of "{}"', '"{}" has a new definition'),
    "name": _Wording('what "{}" stands for'),
    "footnote": _Wording("its footnote", "it has a new footnote"),
    "clause": _Wording("the clause that it cites ({})"),
    "section": _Wording('the section that it cites ("{}")'),
    "citing": _Wording("a clause that cites its own", "a new clause cites its own"),
}


def leaning_changes(
    pinned: Context, today: Sequence[LeanedOn], leanings: Leanings
) -> Iterator[DistantChange]:
    """Yields what has changed, has gone or is new."""
    old = list(pinned.leans_on)
    # Where no citing sentence has changed, only renumbering can make one seem to cite another clause.
    if pinned.citing and _share(pinned.citing, leanings.citing_digests):
        old, today = (
            [one for one in old if one.kind != "citing"],
            [one for one in today if one.kind != "citing"],
        )
    new = [one for one in today if not any(_is_same(was, one) for was in old)]
    for was in (was for was in old if not any(_is_same(was, one) for one in today)):
        successor = next((one for one in new if _has_name_of(was, one)), None)
        new = [one for one in new if one is not successor]
        named = _by_name(was, leanings)
        now = successor or next(iter(named), None)
        # A short name that is no longer introduced has not come to mean something else.
        stands = any(_is_same(was, one) for one in named) or (was.kind == "name" and not now)
        stands = stands or (successor is not None and _says_the_same_of_the_quote(was, successor))
        if not stands and not _was_renumbered(was, leanings):
            subject = _WORDINGS[was.kind].subject.format(was.name)
            whole = was.sentences or sentence_marks(was.words), now.words if now else ""
            yield DistantChange(f"{subject} {'changed' if now else 'is gone'}", *_differing(was, now), *whole)
    for one in new:
        if (added := _WORDINGS[one.kind].added) and one.form == "formal":
            yield DistantChange(added.format(one.name), "", one.words, today=one.words)


def _share(digests: Sequence[str], others: Sequence[str]) -> bool:
    return not set(digests).isdisjoint(others)


def _is_same(was: Leaning, now: LeanedOn) -> bool:
    return was.kind == now.kind and _share(was.digests, now.digests)


def _has_name_of(was: Leaning, now: LeanedOn) -> bool:
    return (was.kind, was.name.casefold()) == (now.kind, now.name.casefold())


def _says_the_same_of_the_quote(was: Leaning, now: LeanedOn) -> bool:
    """Whether a text changed only in a way that cannot reach the quote. Its old words must be known whole."""
    if was.sentences:
        return False
    if was.kind == "citing":
        # The quote's clause is still in the list, and the other members are no concern of its own.
        return _around_the_list(was.words) == _around_the_list(now.words) != ""
    # Where both the quote and the definition only give examples, neither draws a line that could move.
    is_open = now.example and all(OPEN_END.search(one.words) for one in (was, now))
    return is_open and not compare(was.words, now.words).facts


def _around_the_list(sentence: str) -> str:
    """What a sentence says apart from the clauses that it cites. Empty unless those form one list."""
    numbers = find_clause_numbers(sentence)
    if numbers and all(_BETWEEN_LISTED.fullmatch(sentence, a.end, b.start) for a, b in pairwise(numbers)):
        return meaning(f"{sentence[: numbers[0].start]} {sentence[numbers[-1].end :]}")
    return ""


def _by_name(was: Leaning, leanings: Leanings) -> list[LeanedOn]:
    """Finds a text even if the quote no longer points at it, as when a conversion drops a link."""
    if was.kind == "section":
        return [*filter(None, [leanings.titled(was.name)])]
    return leanings.definitions(was.name) if was.kind in ("term", "name") else []


def _was_renumbered(was: Leaning, leanings: Leanings) -> bool:
    """Whether a cited clause stands as it did, after the same one, though the citation has its old number."""
    clauses = map(leanings.clause, leanings.clauses.all if was.kind == "clause" else ())
    return any(_is_same(was, one) and one.follows == was.follows for one in clauses)


def _differing(was: Leaning, now: LeanedOn | None) -> tuple[str, str]:
    """Returns the old and the new text. Of a long one, they are the differing sentences that are known."""
    if not (now and was.sentences):
        return was.words, now.words if now else ""
    marks = {was.sentences[at : at + MARK_LENGTH] for at in range(0, len(was.sentences), MARK_LENGTH)}
    today = {sentence_mark(one): one for one in sentences(now.words)}
    gone = (one for one in sentences(was.words) if not one.endswith(CUT) and sentence_mark(one) not in today)
    old, new = " ".join(gone), " ".join(one for mark, one in today.items() if mark not in marks)
    return (old, new) if old or new else (was.words, now.words)
