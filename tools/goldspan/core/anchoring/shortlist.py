"""The few documents that may hold each of many passages, from one pass over the corpus."""

import re
import string
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from goldspan.core.anchoring.fragments import FragmentFinder
from goldspan.core.anchoring.page import Documents
from goldspan.core.matching.letters import AS_READ
from goldspan.core.matching.sieve import Claimants
from goldspan.core.model.evidence import Span
from goldspan.core.model.progress import Progress
from goldspan.core.text.markup import without_markup
from goldspan.core.text.normalize import letters_and_numbers
from goldspan.core.text.outline import first_heading

_LOWER_CASE = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())
_DROPPED = (string.whitespace + string.punctuation).encode()
# Typography changes these, so no fragment reaches across one.
_WIDE_PUNCTUATION = re.compile(r"[^\w\x00-\x7f]")
# Three or four English words, or six Han characters.
_FRAGMENT_BYTES = 18
_QUOTE_FRAGMENTS = 4
_SIDE_FRAGMENTS = 2
# A fragment that more documents share is boilerplate: it names only the first of them, with a small vote.
_COMMON = 40
_KEPT = 8
NAMESAKES = 4
"""A title or file name that more documents share says nothing about any of them."""
_TITLE_REACH = 4000
_BATCH = 250
_Title = tuple[str, ...]


def shortlists(
    spans: Sequence[Span], documents: Documents, progress: Progress, claimants: Claimants | None = None
) -> list[list[str]]:
    """For each pinned span, the other documents that share most with it, best first.

    With `claimants`, the result is the same, and only documents that can change it are read.
    """
    fragments = [_fragments(span) for span in spans]
    if not any(fragments):
        return [[] for _ in spans]
    found: defaultdict[bytes, list[str]] = defaultdict(list)
    titles = [_title(span.context.headings[:1]) if span.context else () for span in spans]
    titled: defaultdict[_Title, list[str]] = defaultdict(list)
    scan = partial(_scan, FragmentFinder(set().union(*fragments)), set(filter(None, titles)))
    doc_ids, done = documents.doc_ids, 0
    batches = [doc_ids[at : at + _BATCH] for at in range(0, len(doc_ids), _BATCH)]
    if claimants is None:
        scans = documents.spread(scan, batches, len(batches))
    else:
        tallies = [(one.decode(errors="ignore"), found[one], _COMMON) for own in fragments for one in own]
        tallies += [("".join(title), titled[title], NAMESAKES + 2) for title in titles if title]
        scans = (scan(documents, batch) for batch in _worth_reading(batches, tallies, claimants))
    for batch, (own_found, own_titles) in zip(batches, scans, strict=True):
        for fragment, holding in own_found.items():
            found[fragment] += holding[: _COMMON - len(found[fragment])]
        for doc_id, title in own_titles.items():
            titled[title].append(doc_id)
        progress("Looking in other documents", done := done + len(batch), len(doc_ids))
    return [
        _with_title_mates(span, _best(span, [found[fragment] for fragment in own]), titled.get(title, []))
        for span, own, title in zip(spans, fragments, titles, strict=True)
    ]


def _worth_reading(
    batches: list[list[str]], tallies: list[tuple[str, list[str], int]], claimants: Claimants
) -> Iterator[list[str]]:
    """Narrows each batch. A tally has a text, the growing list of its holders, and how many are enough."""
    claims = list(map(set, claimants([AS_READ.letters(text).encode() for text, _, _ in tallies])))
    for batch in batches:
        wanted = [
            own for own, (_, holding, enough) in zip(claims, tallies, strict=True) if len(holding) < enough
        ]
        yield [doc_id for doc_id in batch if any(doc_id in own for own in wanted)]


def _scan(
    finder: FragmentFinder, titles: set[_Title], documents: Documents, doc_ids: list[str]
) -> tuple[dict[bytes, list[str]], dict[str, _Title]]:
    """Which of these documents have each fragment, and which have one of the titles."""
    found: defaultdict[bytes, list[str]] = defaultdict(list)
    titled = {}
    for doc_id, text in documents.texts(doc_ids):
        if titles and (title := _title([first_heading(text[:_TITLE_REACH])])) in titles:
            titled[doc_id] = title
        for fragment in finder.found_in(_squeeze(text)):
            found[fragment].append(doc_id)
    return found, titled


def _title(headings: Sequence[str]) -> _Title:
    return tuple(filter(None, (letters_and_numbers(without_markup(heading)) for heading in headings)))


def file_name(doc_id: str) -> str:
    """Returns a document's name without its folders."""
    return doc_id.rpartition("/")[2]


def _best(span: Span, holding: list[list[str]]) -> list[str]:
    votes: Counter[str] = Counter()
    for doc_ids in holding:
        votes.update(dict.fromkeys(doc_ids, 10 if len(doc_ids) < _COMMON else 1))
    least, name = max(votes.values(), default=0) / 3, file_name(span.doc_id)
    close = [doc_id for doc_id, n in votes.items() if doc_id != span.doc_id and n >= least]
    return sorted(close, key=lambda doc_id: (-votes[doc_id], file_name(doc_id) != name, doc_id))[:_KEPT]


def _with_title_mates(span: Span, best: list[str], same_title: list[str]) -> list[str]:
    """Boilerplate gives many documents the same vote, and then only the title tells which was its own."""
    mates = [doc_id for doc_id in same_title if doc_id != span.doc_id]
    return list(dict.fromkeys([*best, *mates])) if len(mates) <= NAMESAKES else best


def _squeeze(text: str) -> bytes:
    return text.encode().translate(_LOWER_CASE, _DROPPED)


def _pieces(text: str) -> list[bytes]:
    runs = [_squeeze(run) for run in _WIDE_PUNCTUATION.split(text)]
    pieces = [run[at : at + _FRAGMENT_BYTES] for run in runs for at in range(0, len(run), _FRAGMENT_BYTES)]
    return [piece for piece in pieces if len(piece) > _FRAGMENT_BYTES * 0.6] or list(filter(None, pieces))


def _fragments(span: Span) -> set[bytes]:
    own = _pieces(without_markup(span.words))
    found = own[:: len(own) // _QUOTE_FRAGMENTS + 1]
    if context := span.context:
        found += _pieces(context.before)[-_SIDE_FRAGMENTS:] + _pieces(context.after)[:_SIDE_FRAGMENTS]
        for label in (*context.labels, *context.headings[-1:]):
            found += _pieces(label.partition(": ")[2] or label)[:1]
    # Very short ones match all over the corpus, and serve only where there is nothing else.
    return {piece for piece in found if len(piece) > _FRAGMENT_BYTES // 3} or set(found)
