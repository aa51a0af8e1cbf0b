"""A document as its reader sees it, prepared for anchoring."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from goldspan.core.anchoring.labels import Labels
from goldspan.core.anchoring.leaning_changes import leaning_changes
from goldspan.core.anchoring.leanings import LeanedOn, Leanings
from goldspan.core.anchoring.page import ROW, DistantChange, Page, Part, Surroundings
from goldspan.core.anchoring.renumbering import citations_in, new_numbers
from goldspan.core.anchoring.sides import Sides, tidy_code
from goldspan.core.documents.model import Document, Range
from goldspan.core.documents.notices import date_lines
from goldspan.core.documents.outline import Outline
from goldspan.core.documents.readers import plain
from goldspan.core.documents.view import View
from goldspan.core.matching.searchable import Searchable
from goldspan.core.matching.sought import Sought
from goldspan.core.model.chunk import Place
from goldspan.core.model.evidence import Context, Reading
from goldspan.core.text.clause_numbers import ClauseNumber
from goldspan.core.text.meaning import meaning
from goldspan.core.text.sentences import trim

_ROWS_TRIED = 20
_DATE_LINES_KEPT = 3
_SAYS_NOTHING = re.compile(
    "general(?:provisions|information)?|overview|introduction|总则|一般规定|概[述览]|简介|引言"
)


class SeenPage(Page):
    """See `Page`. Under the reading `source`, markup is text too, for a quote that is nothing but markup."""

    def __init__(self, doc_id: str, document: Document, reading: Reading = "seen") -> None:
        self.document = document if reading == "seen" else plain.parse(document.text)
        self.view = View(self.document)
        super().__init__(doc_id, document.text, self.view.text, reading)

    @cached_property
    def outline(self) -> Outline:
        """The sections and lists."""
        return Outline(self.view, self.document.title)

    @cached_property
    def _labels(self) -> Labels:
        return Labels(self.view, self.outline, self.document.status)

    @cached_property
    def _date_lines(self) -> tuple[str, ...]:
        return (*date_lines(self.text)[:_DATE_LINES_KEPT], *self._labels.possible_notices[:_DATE_LINES_KEPT])

    def remark(self, pinned: Context) -> str:
        """Says how the document's date lines and possible notices differ from the pinned ones."""
        old, new = pinned.date_lines, self._date_lines
        gone = [line for line in old if meaning(line) not in map(meaning, new)]
        come = [line for line in new if meaning(line) not in map(meaning, old)]
        parts = (("no longer says", gone), ("now says", come))
        return ", and ".join(
            f"{verb} " + " ".join(f'"{line}"' for line in lines) for verb, lines in parts if lines
        )

    @cached_property
    def _searchable(self) -> Searchable:
        return Searchable(self.doc_id, self.source, lambda: self.document)

    def places_of(self, quote: str) -> list[Range]:
        """Finds the offsets in the document of a quote that is not pinned."""
        return [place[1:] for place in self._searchable.quote(Sought(quote)).places]

    def heading_key(self, heading: str) -> str:
        """Keeps a heading's letters, numbers and symbols. One that narrows nothing does not count."""
        return "" if _SAYS_NOTHING.fullmatch(key := meaning(heading)) else key

    @cached_property
    def all_chains(self) -> set[tuple[str, ...]]:
        """The chain of headings of every section."""
        return {self.chain(section.headings) for section in self.outline.sections}

    def inward(self, start: int, end: int) -> Range:
        """Maps offsets of the document to the words that are seen between them."""
        return self.view.from_document(start, end)

    def outward(self, start: int, end: int, quote: str = "") -> Range:
        """Maps a range of the page to the document, with the edges of `quote` if that stands there."""
        left, right = self.view.to_document(start, end)
        at = self.source.find(quote, max(0, right - len(quote)), left + len(quote)) if quote else -1
        if at >= 0 and self.inward(at, at + len(quote)) == trim(self.text, start, end):
            return at, at + len(quote)
        return self.view.to_document(start, end, with_markup=True)

    def surroundings(self, start: int, end: int) -> Surroundings:
        """Returns what stands around a range."""
        if not self.view.blocks:
            return Surroundings((), (), "", "")
        start, end = trim(self.text, start, end)
        return self._surroundings(start, end, Sides(self.view, self.outline, start, end))

    def _surroundings(self, start: int, end: int, sides: Sides) -> Surroundings:
        section = self.outline.section_of(sides.first)
        runs = self.view.runs(start, end)
        return Surroundings(
            section.headings,
            self._labels.of(sides.first, sides.last),
            sides.before,
            sides.after,
            sides.code_digest,
            tuple(dict.fromkeys(run.link for run, _, _ in runs if run.link)),
            self._code(start, end),
            self.numbers(start),
            self._date_lines,
        )

    def numbers(self, start: int) -> tuple[str, ...]:
        """Returns the numbers of the headings and list items above an offset."""
        block = self.view.block_at(start)
        items = (self.view.blocks[n] for n in (*self.outline.leaders(block), block))
        markers = (item.marker for item in items if item.kind == "item" and item.marker)
        return (*self.outline.section_of(block).numbers, *markers)

    @cached_property
    def _leanings(self) -> Leanings:
        return Leanings(self.view, self.outline)

    def _leaned_on(self, start: int, end: int) -> list[LeanedOn]:
        start, end = trim(self.text, start, end)
        return self._leanings.of(start, end, self._labels.governing(self.view.block_at(start)))

    def with_leanings(self, context: Context, start: int, end: int) -> Context:
        """Adds to a new pin what its range leans on."""
        if not self.view.blocks:
            return context
        texts = [self.text[start:end], context.before, context.after, *context.headings, *context.labels]
        update = {
            "leans_on": tuple(one.record() for one in self._leaned_on(start, end)),
            "citations": citations_in(texts, self._leanings.clauses, self.view.block_at(start)),
            "citing": self._leanings.citing_digests if context.numbers else (),
        }
        return context.model_copy(update=update)

    def distant_changes(self, pinned: Context, start: int, end: int) -> list[DistantChange]:
        """Lists the changes in what a range leans on."""
        return list(leaning_changes(pinned, self._leaned_on(start, end), self._leanings))

    def new_numbers(self, pinned: Context) -> dict[str, ClauseNumber]:
        """Gives today's number for each of a pin's citations that was renumbered with its clause."""
        return new_numbers(pinned, self._leanings.clauses)

    def _code(self, start: int, end: int) -> tuple[str, ...]:
        """The stretches of code in a range, without the white space at the ends of their lines."""
        runs = self.view.runs(start, end)
        marked = "".join(run.words[left:right] if run.code else "\0" for run, left, right in runs)
        return tuple(tidy_code(stretch).strip("\n") for stretch in marked.split("\0") if stretch.strip())

    def differences(self, pinned: Context, start: int, end: int, *, split_off: bool = False) -> list[Part]:
        """Lists the parts of the context that say something else today."""
        start, end = trim(self.text, start, end)
        sides = Sides(self.view, self.outline, start, end)
        today = self._surroundings(start, end, sides)
        same: dict[Part, bool] = {
            "headings": self.same_headings(pinned.headings, today.headings, split_off),
            "labels": self._labels.hold(pinned.labels, today.labels, sides.first),
            "before": sides.before_holds(pinned.before),
            "after": sides.after_holds(pinned.after),
            "links": self._unnumbered(pinned.links) == self._unnumbered(today.links),
            "code": _stands_in(pinned.code, self.text[start:end]),
        }
        same["nearby_code"] = pinned.nearby_code == today.nearby_code or not (
            same["before"] and same["after"]
        )
        return [part for part, holds in same.items() if not holds]

    def _unnumbered(self, links: Sequence[str]) -> list[str]:
        return [self._leanings.unnumbered(link) for link in links]

    def bodies_under(self, headings: Sequence[str]) -> list[Range]:
        """Lists the bodies of the sections that have these headings."""
        return self._bodies.get(self.chain(headings), [])

    @cached_property
    def _bodies(self) -> dict[tuple[str, ...], list[Range]]:
        found: dict[tuple[str, ...], list[Range]] = {}
        for section in self.outline.sections:
            if section.body:
                body = self.outline.neighbourhood(section.body[0])
                if self.view.blocks[body[0]].kind == "front" and len(body) > 1:
                    body = body[1:]
                edges = self.view.ranges[body[0]][0], self.view.ranges[body[-1]][1]
                found.setdefault(self.chain(section.headings), []).append(edges)
        return found

    def cells_of_row(self, label: str) -> Iterator[Range]:
        """Finds the cells of the rows that have this name."""
        name = label.removeprefix(ROW).split(" | ")[-1]
        rows = (row for table in self._labels.tables.values() for row in table.rows_named(name) if name)
        cells = (trim(self.text, *self.view.ranges[n]) for row in islice(rows, _ROWS_TRIED) for n in row)
        return (cell for cell in cells if cell[0] < cell[1])

    def struck_out(self, words: str) -> Place | None:
        """Finds the place where these words stand struck out."""
        letters = self.letters(words)
        struck = (Place(self.doc_id, *one) for one in self.document.struck if letters)
        return next((place for place in struck if letters in self.letters(self.text_at(place))), None)


def _stands_in(code: Sequence[str], words: str) -> bool:
    """Whether the code is there character for character. Inline code may have been wrapped."""
    words = tidy_code(words) if code else ""
    return all(stretch in words or stretch in words.replace("\n", " ") for stretch in code)
