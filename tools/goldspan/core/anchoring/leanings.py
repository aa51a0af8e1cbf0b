"""What a quote leans on: the terms, footnotes and clauses that it refers to, and what cites its clause."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from goldspan.core.anchoring.clauses import Citation, Clause, Clauses
from goldspan.core.anchoring.definitions import Definitions
from goldspan.core.anchoring.page import CUT
from goldspan.core.anchoring.sides import first_part
from goldspan.core.documents.model import Range
from goldspan.core.documents.outline import Outline
from goldspan.core.documents.view import View
from goldspan.core.model.evidence import Leaning, LeaningKind
from goldspan.core.model.record import digest_of
from goldspan.core.text.clause_numbers import find_clause_numbers, with_numbers
from goldspan.core.text.meaning import meaning
from goldspan.core.text.patterns import lazy_pattern
from goldspan.core.text.sentences import sentence_spans, sentences

_KEPT_BYTES = 400
_SENTENCE_REACH = 1000
_DEFINITIONS_KEPT = 5
MARK_LENGTH = 3
_OVERRIDES = lazy_pattern(
    r"(?i)\b(?:notwithstanding|despite|regardless|instead|(?:not|no longer|only) appl\w+|appl\w+ only"
    r"|overrid\w+|supersed\w+|prevails?|amended|replaced|suspended|repealed|waived|exempt\w*|derogation)\b"
    r"|不再?[适適]用|[仅只][适適]用|不受|尽管|虽有|例外|优先|为准|修改为|废止|[暂停][停止]执行"
)
_POINTS_AT = lazy_pattern(
    r"(?i)(?:\b(?:see|refer to|in accordance with|as (?:described|explained|set (?:out|forth)) in)\b"
    r"|[见見]|参[阅考])[^.。,，;；]{0,20}$"
)
_PRECEDING = lazy_pattern(
    r"(?i)\b(?:preceding|previous|foregoing) (paragraph|section|clause|article)\b|前([款条條])"
)
_NUMBER_IN_LINK = lazy_pattern(r"^#(?:section-|article-)?(?:\d+|[a-z])-")
_TITLE_CITED = lazy_pattern(
    r"""(?i)(?:\b(?:see|under|in|to)\s(?:the\s)?(?:section\s)?|[见照据])["“「]([^"“”「」]{2,80}?)[.,]?["”」]"""
    r"|\b(?:see|under|in|to) the ([\w -]{2,60}?) section\b"
)


class LeanedOn(NamedTuple):
    """A text of today's document that a quote leans on."""

    kind: LeaningKind
    name: str
    words: str
    digests: tuple[str, ...]
    follows: str = ""
    form: str = "formal"
    """For a term, that of its definition."""
    example: bool = False
    """The quote names the term only as an example of something wider."""

    def record(self) -> Leaning:
        """Returns what a pin keeps of it."""
        kept = first_part(self.words, _KEPT_BYTES)
        marks = "" if kept == self.words else sentence_marks(self.words)
        return Leaning(
            kind=self.kind,
            name=self.name,
            digests=self.digests,
            words=kept,
            sentences=marks,
            follows=self.follows,
        )


def sentence_marks(text: str) -> str:
    """Joins the marks of a text's sentences."""
    return "".join(map(sentence_mark, sentences(text)))


def sentence_mark(sentence: str) -> str:
    """Gives a very short digest. It only chooses what a reviewer is shown, and under which cause."""
    return digest_of(meaning(with_numbers(sentence, lambda _: "")))[:MARK_LENGTH]


class Leanings:
    """Works out what any range of a document leans on."""

    def __init__(self, view: View, outline: Outline) -> None:
        self._view, self._outline = view, outline
        self.clauses = Clauses(view, outline)
        self._definitions = Definitions(view, outline, self.clauses)
        self._known: dict[tuple[str, int], tuple[str, ...]] = {}

    def of(self, start: int, end: int, governing: list[int]) -> list[LeanedOn]:
        """Lists what a range leans on. `governing` are its lead-ins and headers, which speak for it too."""
        view, block = self._view, self._view.block_at(start)
        own = self._whole_sentences(start, end)
        ranges = [own, *(self._last_sentence(number) for number in governing)]
        text = "\n\n".join(" ".join(view.text[left:right].split()) for left, right in ranges)
        headings = [view.ranges[one.first] for one in self._outline.section_of(block).with_ancestors()[1:]]
        found = [
            *self._terms("" if view.blocks[block].kind == "code" else text, own),
            *self._footnotes([*ranges, *headings]),
            *self._cited(text, block),
            *self._titled(text, ranges, block),
            *self._citing(block, own),
        ]
        return list(dict.fromkeys(found))

    def definitions(self, term: str) -> list[LeanedOn]:
        """Lists what the document says that a term means."""
        return [
            self._leaned(
                "name" if one.form == "short name" else "term", one.term, one.words, one.block
            )._replace(form=one.form)
            for one in self._definitions.by_term.get(term.casefold(), ())[:_DEFINITIONS_KEPT]
        ]

    def clause(self, clause: Clause, name: str = "") -> LeanedOn:
        """Returns a clause's text under the name by which it is cited."""
        leaned = self._leaned("clause", name, self.clauses.text(clause.blocks), clause.blocks.start)
        return leaned._replace(follows=self.clauses.key_before(clause))

    @cached_property
    def citing_digests(self) -> tuple[str, ...]:
        """Digests all the sentences that cite a clause, in the two ways of `Clauses.digests`."""
        found = {self._sentence_at(one.start) for one in self.clauses.numbers}
        digests = [self._citing_text(one).digests for one in sorted(found)]
        return tuple(dict.fromkeys(digest_of([one[way] for one in digests])[:8] for way in (0, -1) if found))

    def _leaned(self, kind: LeaningKind, name: str, words: str, block: int) -> LeanedOn:
        if (words, block) not in self._known:
            self._known[words, block] = self.clauses.digests(words, block)
        return LeanedOn(kind, name, words, self._known[words, block])

    def _terms(self, text: str, own: Range) -> Iterator[LeanedOn]:
        said = " ".join(self._view.text[slice(*own)].split())
        found = (
            one._replace(example=self._definitions.is_example_in(text, term))
            for term in self._definitions.used_in(text)
            for one in self.definitions(term)
        )
        return (one for one in found if one.words.lstrip(CUT) not in said)

    def _footnotes(self, ranges: list[Range]) -> Iterator[LeanedOn]:
        for mark in (run.cites for edges in ranges for run, _, _ in self._view.runs(*edges) if run.cites):
            if notes := self._notes.get(mark):
                yield self._leaned("footnote", "", " ".join(map(self._view.words, notes)), notes[0])

    @cached_property
    def _notes(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for number, block in enumerate(self._view.blocks):
            if block.kind == "footnote":
                found[block.marker].append(number)
        return found

    def _cited(self, text: str, block: int) -> Iterator[LeanedOn]:
        for number in find_clause_numbers(text):
            if (found := self.clauses.cited(number, block)) and block not in found.clause.blocks:
                yield self.clause(found.clause, number.name)
        for words in _PRECEDING.finditer(text):
            if before := self._preceding(block, (words[1] or words[2]).lower() in ("paragraph", "款")):
                yield self._leaned("clause", words[0], self.clauses.text(before), before.start)

    def _preceding(self, block: int, paragraph: bool) -> range | None:
        """The paragraph before a block's own with its list, or the clause before its own."""
        if paragraph:
            if block - 1 not in self._outline.neighbourhood(block):
                return None
            is_item = self._view.blocks[block - 1].kind == "item" != self._view.blocks[block].kind
            return range((self._outline.leaders(block - 1) * is_item or [block - 1])[0], block)
        own = [one.blocks.start for one in self.clauses.around(block) if one.stands_alone]
        ending = (one for one in self.clauses.all if own and one.blocks.stop == own[-1])
        return next((one.blocks for one in ending), None)

    def _titled(self, text: str, ranges: list[Range], block: int) -> Iterator[LeanedOn]:
        """Finds the sections that are cited by their titles, in words or by a link within the document."""
        links = (run.link for edges in ranges for run, _, _ in self._view.runs(*edges))
        titles = [one[1] or one[2] for one in _TITLE_CITED.finditer(text)]
        for title in (*titles, *(self.unnumbered(link) for link in links if link.startswith("#"))):
            if (found := self.titled(title)) and block not in self._titles[meaning(title)]:
                yield found

    def unnumbered(self, link: str) -> str:
        """Takes a section's number out of a link to it: `#4-fees` gives `#fees`."""
        bare = _NUMBER_IN_LINK.sub("#", link)
        return bare if bare != link and meaning(bare) in self._titles else link

    def titled(self, title: str) -> LeanedOn | None:
        """Returns the section that has this title."""
        if not (blocks := self._titles.get(meaning(title))):
            return None
        return self._leaned("section", self._view.words(blocks[0]), self.clauses.text(blocks), blocks[0])

    @cached_property
    def _titles(self) -> dict[str, range]:
        sections = reversed(self._outline.sections[1:])
        return {key: self.clauses.extent(one.first) for one in sections if (key := meaning(one.headings[-1]))}

    def _citing(self, block: int, own: Range) -> Iterator[LeanedOn]:
        """Finds the sentences that cite a block's clause. One that cites a whole chapter must override it."""
        section = self._outline.section_of(block)
        for citation in (one for one in self.clauses.citations if block in one.clause.blocks):
            start, end = sentence = self._sentence_at(citation.number.start)
            if start < own[1] and own[0] < end:
                continue
            is_narrow = (
                citation.clause.blocks.stop <= section.end and citation.clause.blocks.start >= section.first
            )
            if _OVERRIDES.search(self._view.text, start, end) or (
                is_narrow and self._builds_on(citation, start)
            ):
                yield self._citing_text(sentence)

    def _builds_on(self, citation: Citation, sentence_start: int) -> bool:
        """Whether a citation is more than a pointer, a table of contents or a clause's word about itself."""
        at = citation.number.start
        block = self._view.block_at(at)
        is_link = all(run.link or not run.words.strip() for run in self._view.blocks[block].runs)
        points = is_link or _POINTS_AT.search(self._view.text[sentence_start:at])
        return not points and block not in citation.clause.blocks

    def _citing_text(self, sentence: Range) -> LeanedOn:
        block = self._view.block_at(sentence[0])
        words = " ".join(self._view.text[slice(*sentence)].split())
        if words.endswith((":", "：")):
            words += " " + self.clauses.text(self.clauses.extent(block)[1:])
        return self._leaned("citing", "", words.strip(), block)

    def _sentence_at(self, offset: int) -> Range:
        left, right = self._view.ranges[self._view.block_at(offset)]
        near = max(left, offset - _SENTENCE_REACH), min(right, offset + _SENTENCE_REACH)
        return next(
            (one for one in sentence_spans(self._view.text, *near) if offset < one[1]), (offset, offset)
        )

    def _whole_sentences(self, start: int, end: int) -> Range:
        return min(start, self._sentence_at(start)[0]), max(end, self._sentence_at(end - 1)[1])

    def _last_sentence(self, block: int) -> Range:
        start, end = self._view.ranges[block]
        return self._sentence_at(max(start, end - 1))[0], end
