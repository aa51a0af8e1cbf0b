"""Placing texts in one document."""

import re
from collections.abc import Callable
from functools import cached_property, partial

from goldspan.core.documents.model import Document, Range
from goldspan.core.matching.letters import AS_READ, Letters, occurrences
from goldspan.core.matching.match import NearMiss, PlacedPart, TextMatch
from goldspan.core.matching.nearest import nearest_miss
from goldspan.core.matching.seen import SeenLetters
from goldspan.core.matching.sought import Sought
from goldspan.core.matching.stretches import stretches_of
from goldspan.core.matching.walk import Walk
from goldspan.core.model.chunk import Place
from goldspan.core.text.normalize import same_wording

_LONGEST_HEADING = 200
_INSIDE_NUMBER = re.compile(r"(?<=\d)[.,]?\d|(?<=\d[.,])\d")


class Searchable:
    """A document to place texts in. It is parsed only when its text alone does not settle a search."""

    def __init__(self, doc_id: str, text: str, read: Callable[[], Document] | None = None) -> None:
        """`read` gives the document's blocks. Without it, the text is read as Markdown."""
        self.doc_id, self.text = doc_id, text
        self._read = read or (partial(_as_markdown, text))

    @cached_property
    def seen(self) -> SeenLetters:
        """The letters that a reader sees."""
        return SeenLetters(self._read())

    @cached_property
    def _source(self) -> Letters:
        return Letters(self.text)

    @cached_property
    def _unmarked(self) -> str:
        return AS_READ.letters(self.text)

    def has_words_of(self, sought: Sought) -> bool:
        """Whether each word of a text stands somewhere. This needs no parser."""
        return all(word in self._unmarked for word in sought.words)

    def quote(self, sought: Sought) -> TextMatch:
        """Places a text whole: where it stands character for character, or else where a reader sees it."""
        if exact := self._exact(sought.text):
            return self._whole(sought, exact)
        found = [self.seen.quoted(*letters, sought) for letters in self._whole_letters(sought)]
        found = [one for one in found or self._in_source(sought) if not self.cuts_number(one)]
        return self._whole(sought, [one for one in found if self.is_worded(sought, one)] or found)

    def passage(self, sought: Sought, *, in_parts: bool = True) -> TextMatch:
        """Places a text wherever it stands whole or, failing that, as several stretches."""
        exact = self._exact(sought.text.strip())
        if not exact or self._may_stand_elsewhere(sought, len(exact)):
            found = [self.seen.covered(*letters) for letters in self._whole_letters(sought)]
            exact += [
                one for one in found if not any(one[0] < end and start < one[1] for start, end in exact)
            ]
        if found := sorted(exact) or self._in_source(sought):
            found = [one for one in found if not self.cuts_number(one)] or found
            return TextMatch((self._stretch((0, len(sought.text)), found),), 1.0)
        parts = stretches_of(sought, self.seen) if in_parts else {}
        stretches = (
            self._stretch(sought.span(*part), [self.seen.covered(*one) for one in held])
            for part, held in sorted(parts.items())
        )
        return TextMatch(tuple(stretches), sought.share_of(parts))

    def _stretch(self, part: Range, found: list[Range]) -> PlacedPart:
        is_title = part[1] - part[0] <= _LONGEST_HEADING and self.seen.is_heading(*found[0])
        return PlacedPart(part, tuple(Place(self.doc_id, *one) for one in found), is_title)

    def nearest(self, sought: Sought) -> NearMiss | None:
        """Finds the passage that is most like a text."""
        return nearest_miss(self.doc_id, sought, self.seen)

    def says(self, sought: Sought, start: int, end: int) -> bool:
        """Whether a reader sees this text in a range of the document, and nothing else."""
        if Letters(self.text[start:end]).letters == sought.letters:
            return True
        return tuple(map(self.seen.index, self.seen.view.from_document(start, end))) in self._whole_letters(
            sought
        )

    def is_worded(self, sought: Sought, found: Range) -> bool:
        """Whether a range has the text's letter case and punctuation too."""
        if self.text[slice(*found)] == sought.text:
            return True
        return same_wording(sought.text, self.seen.text[slice(*self.seen.view.from_document(*found))])

    def cuts_number(self, found: Range) -> bool:
        """Whether a range starts or ends inside a number, as "up to 30" does in "up to 300"."""
        return any(_INSIDE_NUMBER.match(self.text, edge) for edge in found)

    def _whole(self, sought: Sought, found: list[Range]) -> TextMatch:
        return TextMatch.whole(sought.text, [Place(self.doc_id, *one) for one in dict.fromkeys(found)])

    def _exact(self, text: str) -> list[Range]:
        return [(start, start + len(text)) for start in occurrences(self.text, text)]

    def _whole_letters(self, sought: Sought) -> list[Range]:
        trails = Walk(sought, self.seen).whole() if sought.letters and self.seen.letters else []
        return [(trail.start.seen, trail.end.seen) for trail in trails]

    def _in_source(self, sought: Sought) -> list[Range]:
        """Places a text that keeps what no reader sees, such as a comment. Struck text does not serve."""
        source = self._source
        found = [
            source.span(at, at + len(sought))
            for at in occurrences(source.letters, sought.letters)
            if not (
                sought.ends_early(0, source, at) or sought.ends_early(len(sought), source, at + len(sought))
            )
        ]
        struck = self.seen.document.struck if found else ()
        return [one for one in found if not any(one[0] < end and start < one[1] for start, end in struck)]

    def _may_stand_elsewhere(self, sought: Sought, known: int) -> bool:
        ends = sought.letters[: sought.seed], sought.letters[-sought.seed :]
        return bool(sought.letters) and any(self._source.letters.count(end) > known for end in ends)


def quoted_place(passage: Place, text: str, quote: str) -> Place | None:
    """Finds where a quote first stands in a passage, whose own `text` is given."""
    sought = Sought(quote.strip())
    for doc_id, start, end in Searchable(passage.doc_id, text).quote(sought).places if sought.letters else ():
        return Place(doc_id, passage.start_char + start, passage.start_char + end)
    return None


def _as_markdown(text: str) -> Document:
    from goldspan.core.documents.readers import markdown

    return markdown.parse(text)
