"""Placing many texts in a corpus. Pass all the texts together: each call may read the whole corpus."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple, Protocol

from goldspan.core.documents.model import Document, Range
from goldspan.core.matching.letters import Letters
from goldspan.core.matching.match import TextMatch
from goldspan.core.matching.searchable import Searchable
from goldspan.core.matching.sieve import Holders, sift
from goldspan.core.matching.sought import Sought
from goldspan.core.model.chunk import Place

_MISSES_COMPARED = 4
_TEXTS_IN_MEMORY = 2000
# What is left of a passage is sought in other documents, this many times over, if it is long enough.
_ROUNDS = 3
_SHORTEST_REST_BYTES = 20


class Library(Protocol):
    """A corpus, as the matcher needs it."""

    def __contains__(self, doc_id: str) -> bool: ...

    def text(self, doc_id: str) -> str:
        """Returns a document's text."""

    def texts(self, doc_ids: Iterable[str] | None = None) -> Iterator[tuple[str, str]]:
        """Yields the name and text of these documents, or of all."""

    def document(self, doc_id: str) -> Document:
        """Returns a document with its blocks."""


class Wanted(NamedTuple):
    """A text to place, and the document that it is said to be from."""

    text: str
    doc_id: str | None = None


def searchable(library: Library, doc_id: str) -> Searchable:
    """Prepares one document of a corpus."""
    return Searchable(doc_id, library.text(doc_id), partial(library.document, doc_id))


def find_quotes(
    quotes: Sequence[str | Wanted], library: Library, among: Sequence[str] | None = None
) -> list[TextMatch]:
    """Places each quote whole: in the document that it names, or else `among` some documents or in all.

    Where some places have the quote's own letter case and punctuation, the others are left out.
    """
    wanted = [Wanted(quote) if isinstance(quote, str) else quote for quote in quotes]
    tried = {one: [one.doc_id] for one in wanted if one.doc_id}
    sifted = _sifted([one for one in dict.fromkeys(wanted) if not one.doc_id], library, among)
    tried |= {one: own.best + own.runners_up for one, own in sifted.items()}
    ranked: dict[Wanted, dict[tuple[bool, bool], list[Place]]] = {one: {} for one in tried}
    for document, one, sought in _visits(tried, library):
        if one in sifted and sifted[one].is_behind(document.doc_id) and not document.has_words_of(sought):
            continue
        for place in document.quote(sought).places:
            rank = not document.cuts_number(place[1:]), document.is_worded(sought, place[1:])
            ranked[one].setdefault(rank if not one.doc_id else (True, True), []).append(place)
    found = {one: TextMatch.whole(one.text, own[max(own)] if own else ()) for one, own in ranked.items()}
    lost = {one: doc_ids[:_MISSES_COMPARED] for one, doc_ids in tried.items() if not ranked[one]}
    for document, one, sought in _visits(lost, library):
        miss, known = document.nearest(sought), found[one].miss
        if miss and (not known or miss.likeness > known.likeness):
            found[one] = TextMatch(miss=miss)
    return [found[one] for one in wanted]


def find_passages(passages: Sequence[Wanted], library: Library) -> list[TextMatch]:
    """Places each passage in the documents that hold most of it, and what is left of it in others.

    The document that a passage names comes before any other that holds no more of it.
    """
    found = _in_best_documents(list(dict.fromkeys(passages)), library)
    growing = list(found)
    for _ in range(_ROUNDS):
        rests = [(one, at, Wanted(rest)) for one in growing for at, rest in _rests(one.text, found[one])]
        placed = _in_best_documents(list(dict.fromkeys(rest for _, _, rest in rests)), library)
        for one, at, rest in rests:
            found[one] = _with(one.text, found[one], at, placed[rest])
        growing = list(dict.fromkeys(one for one, _, rest in rests if placed[rest].stretches))
    return [found[one] for one in passages]


def _in_best_documents(passages: list[Wanted], library: Library) -> dict[Wanted, TextMatch]:
    found = dict.fromkeys(passages, TextMatch())
    for document, one, sought in _visits({one: [one.doc_id] for one in passages if one.doc_id}, library):
        found[one] = document.passage(sought)
    sifted = _sifted([one for one in passages if found[one].share < 1], library)
    tried = {one: own.best + own.runners_up for one, own in sifted.items()}
    best = {one: [found[one]] for one in sifted}
    ranks = {one: _Rank(found[one].share, is_named=True) for one in sifted}
    for document, one, sought in _visits(tried, library):
        is_behind = sifted[one].is_behind(document.doc_id)
        if is_behind and not document.has_words_of(sought):
            continue
        match = document.passage(sought, in_parts=not (is_behind or ranks[one].is_unbroken))
        is_uncut = not any(document.cuts_number(place[1:]) for place in match.places)
        rank = _Rank(match.share, False, bool(match.places), is_uncut)
        if rank > ranks[one]:
            ranks[one], best[one] = rank, [match]
        elif rank == ranks[one]:
            best[one].append(match)
    return found | {one: _together(matches) for one, matches in best.items()}


class _Rank(NamedTuple):
    """How well a document holds a passage. The greater is the better."""

    share: float
    is_named: bool
    is_unbroken: bool = False
    cuts_no_number: bool = False


def _sifted(
    wanted: list[Wanted], library: Library, among: Sequence[str] | None = None
) -> dict[Wanted, Holders]:
    holders = sift([one.text for one in wanted], library.texts(among)) if wanted else []
    return dict(zip(wanted, holders, strict=True))


def _visits(
    tried: Mapping[Wanted, Iterable[str]], library: Library
) -> Iterator[tuple[Searchable, Wanted, Sought]]:
    """Each pair of a document and a text to try in it. One document is in memory at a time."""
    by_document: defaultdict[str, list[Wanted]] = defaultdict(list)
    for one, doc_ids in tried.items():
        for doc_id in doc_ids:
            by_document[doc_id].append(one)
    prepared = lru_cache(_TEXTS_IN_MEMORY)(Sought)
    for doc_id in filter(library.__contains__, sorted(by_document)):
        document = searchable(library, doc_id)
        for one in by_document[doc_id]:
            yield document, one, prepared(one.text)


def _together(matches: list[TextMatch]) -> TextMatch:
    """The first of some equally good matches, with the places where the others have the same stretches."""
    places: defaultdict[Range, list[Place]] = defaultdict(list)
    for stretch in (stretch for match in matches for stretch in match.stretches):
        places[stretch.part] += stretch.places
    stretches = (stretch._replace(places=tuple(places[stretch.part])) for stretch in matches[0].stretches)
    return TextMatch(tuple(stretches), matches[0].share)


def _rests(text: str, match: TextMatch) -> Iterator[tuple[int, str]]:
    """The parts of a partly placed text that have no place yet, each with its offset."""
    if 0 < match.share < 1:
        edges = [0, *(edge for stretch in match.stretches for edge in stretch.part), len(text)]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            if len(Letters(text[start:end]).letters.encode()) >= _SHORTEST_REST_BYTES:
                yield start, text[start:end]


def _with(text: str, match: TextMatch, at: int, rest: TextMatch) -> TextMatch:
    added = (one._replace(part=(at + one.part[0], at + one.part[1])) for one in rest.stretches)
    stretches, sought = sorted([*match.stretches, *added]), Sought(text)
    parts = ((sought.index(one.part[0]), sought.index(one.part[1])) for one in stretches)
    return TextMatch(tuple(stretches), sought.share_of(parts))
