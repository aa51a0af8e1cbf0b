"""Editions: which near-copies conflict with an item's evidence, and which documents replace others."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from goldspan.core.model.evidence import Span, quote_digest
from goldspan.core.model.record import digest_of
from goldspan.core.model.verdict import NewTextKind
from goldspan.core.new_text.copies import NearCopy, Probe
from goldspan.core.new_text.prose import topic_words
from goldspan.core.text.normalize import letters_and_numbers

_EDITION = re.compile(
    r"(?i)(?:fy ?)?(?<!\d)(?:19|20)\d\d(?:[-/]\d\d(?!\d))?(?!\d)(?:年度?)?"
    r"|\b(?:v|rev\.?|version) ?\d+(?:\.\d+)*"
    r"|\b(?:\d+(?:st|nd|rd|th) )?edition\b|\b(?:revised|updated|new)\b|第\w{1,3}版|修[订訂正]版?|新?版"
)
_ARCHIVE = re.compile(
    r"(?i)(?<![a-z])(?:archives?d?|superseded|obsolete|deprecated|retired|withdrawn|expired|legacy|old"
    r"|outdated|previous|former|historic(?:al)?)(?![a-z])|[归歸存][档檔]|[废廢]止|作[废廢]|[旧舊]版|[历歷]史|失效|[过過]期"
)
_KINDS = {"same": "s", "reworded": "s", "facts": "f", "facts and words": "w", "subject": "n"}
# The kinds of old copy beside which a new one is no surprise.
_RIVALS = {"f": "f", "w": "fw", "n": "fwn"}
_MOST_MARKS = 40
# With so many differing copies at the start, the text is a template and one more is no news.
_TEMPLATE = 2
_NEARLY = 0.6
_TITLES_IN_MEMORY = 1 << 15


class Source(NamedTuple):
    """A document, with its title."""

    doc_id: str
    title: str

    @property
    def name(self) -> str:
        """The title or, without one, the file's name."""
        return self.title or _stem(self.doc_id)

    def is_edition_of(self, other: "Source") -> bool:
        """Whether it is another document with the same name, but for a year or a version."""
        return self.doc_id != other.doc_id and _without_edition(self.name) == _without_edition(other.name)

    def is_named_like(self, other: "Source") -> bool:
        """Whether the title or the file name of one has all the words of the other's."""
        pairs = (self.title, other.title), (_stem(self.doc_id), _stem(other.doc_id))
        named = ([topic_words(_ARCHIVE.sub(" ", _EDITION.sub(" ", name))) for name in pair] for pair in pairs)
        return any(ours and theirs and (ours <= theirs or theirs <= ours) for ours, theirs in named)


def span_key(span: Span) -> str:
    """The name of a piece of evidence in a snapshot."""
    return quote_digest(" ".join(span.quote.split()))


def is_archive(doc_id: str) -> bool:
    """Whether a path says that its document is out of date."""
    return _ARCHIVE.search(doc_id) is not None


def was_archived(pinned_in: str, today: str) -> bool:
    """Whether a document's new path says that it is out of date, as its old one did not."""
    return len(_ARCHIVE.findall(today)) > len(_ARCHIVE.findall(pinned_in))


def mark(number: int, copy: NearCopy, own: Source) -> str:
    """Names a near-copy of the evidence's sentence of this number, whatever its path and small rewordings."""
    holder = "own" if copy.place.doc_id == own.doc_id else _title_digest(copy.title)
    kind = "r" if copy.likeness == "reworded" else _KINDS[copy.likeness]
    return f"{number}:{kind}:{holder}:{copy.signature}"


def marks(copies: Sequence[Sequence[NearCopy]], own: Source) -> list[str]:
    """Returns what a snapshot keeps of the near-copies of each of the evidence's sentences."""
    kept = []
    for number, found in enumerate(copies):
        telling = sorted(
            {
                (not _in_edition(copy, own), copy.likeness != "facts", mark(number, copy, own))
                for copy in found
                if _KINDS[copy.likeness] != "s" or _in_edition(copy, own)
            }
        )
        kept += [name for *_, name in telling[:_MOST_MARKS]]
    return sorted(set(kept))


def new_copies(
    number: int,
    probe: Probe,
    copies: Sequence[NearCopy],
    own: Source,
    recorded: Collection[str],
    successors: Collection[str],
) -> Iterator[tuple[NearCopy, NewTextKind]]:
    """Yields the near-copies of one sentence that were not there, each as a conflict or a lead."""
    before = [name.split(":")[1:] for name in recorded if name.startswith(f"{number}:")]
    names = [mark(number, copy, own) for copy in copies]
    today = [name.split(":")[1:] for name in set(names)]
    # A copy whose document got another title is not new: there are no more with its facts than before.
    grown = Counter(facts for *_, facts in today) - Counter(facts for *_, facts in before)
    for copy, name in zip(copies, names, strict=True):
        _, _, holder, facts = name.split(":")
        if copy.likeness == "same" or name in recorded or not grown[facts]:
            continue
        edition = _in_edition(copy, own) or copy.place.doc_id in successors
        if not edition and not (copy.facts and _says_nearly(probe, copy)):
            continue
        rivals = _RIVALS.get(_KINDS[copy.likeness], "")
        always = [who for kind, who, _ in before if kind in rivals and (who == holder or not edition)]
        if not copy.facts:
            if edition and all(who != holder for _, who, _ in before):
                yield copy, "lead"
        elif not always:
            yield copy, "lead" if copy.likeness == "subject" else "conflict"
        elif len(always) < _TEMPLATE and copy.likeness == "facts":
            yield copy, "lead"


def _says_nearly(probe: Probe, copy: NearCopy) -> bool:
    """Whether a sentence has all the words of the evidence, or the two have most of theirs in common."""
    ours, theirs = ({word for word in topic_words(one.words) if word.isalpha()} for one in (probe, copy))
    return ours <= theirs or len(ours & theirs) >= _NEARLY * len(ours | theirs)


def _in_edition(copy: NearCopy, own: Source) -> bool:
    return Source(copy.place.doc_id, copy.title).is_edition_of(own)


@lru_cache(_TITLES_IN_MEMORY)
def _without_edition(name: str) -> str:
    return letters_and_numbers(_EDITION.sub("", name))


@lru_cache(_TITLES_IN_MEMORY)
def _title_digest(title: str) -> str:
    return digest_of(letters_and_numbers(title))[:4]


def _stem(doc_id: str) -> str:
    return doc_id.rpartition("/")[2].rpartition(".")[0].replace("_", " ")
