"""A document as the passages and sentences that are searched, and the words by which they are found.

This is a quick scan and not a parser, since it runs over the whole corpus. What it gives does not depend on
the chunking, on wrapping, or on whether a list has blank lines between its items.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

from goldspan.core.documents.model import Range
from goldspan.core.text.keywords import FILLER_WORDS, stem
from goldspan.core.text.markup import blank_markup, may_have_markup
from goldspan.core.text.normalize import HAN_CHARACTER, terms
from goldspan.core.text.outline import Section, sections
from goldspan.core.text.sentences import sentence_spans, trim

_UNSAID = re.compile(
    r"<!--.{0,20000}?-->|~~(?<!~~~)(?!~)[^~]{1,2000}~~|<(del|s|strike)>.{0,2000}?</\1>", re.DOTALL
)
# A list stays with the paragraph that opens it, and each row of a table stands alone.
_BREAK = re.compile(r"\n(?:(?=[ \t]*\|)|[ \t]*\n(?!\s*(?:[-*+•]|\d{1,3}[.)])[ \t])\s*)")
_WRAP_IN_HAN = re.compile(r"\n(?:(?<=[^\x00-\x7f]\n)[ \t]*|[ \t]*(?=[^\x00-\x7f]))")
_BULLETS = "-*+•>"
_BULLET = re.compile(rf"[{_BULLETS}][ \t]+")
_MOST_SENTENCES = 12


class Sentence(NamedTuple):
    """A sentence, a list item or a table's row."""

    start: int
    end: int
    paragraph: int
    """Where its paragraph starts."""


class Stretch(NamedTuple):
    """A short section, or a paragraph of a long one. For a table's row, the last heading is the header."""

    sentences: list[Sentence]
    headings: tuple[str, ...]


class Prose:
    """A document's text without its comments and struck text. Offsets are the document's."""

    def __init__(self, text: str) -> None:
        self.text = (
            _UNSAID.sub(lambda found: " " * len(found[0]), text) if "<" in text or "~" in text else text
        )
        self._scanned: dict[int, list[Stretch]] = {}

    @cached_property
    def _sections(self) -> list[Section]:
        return sections(self.text)

    @cached_property
    def title(self) -> str:
        """The first heading."""
        return next((section.headings[0] for section in self._sections if section.headings), "")

    def stretches(self) -> Iterator[Stretch]:
        """Yields all that the document says, in order."""
        return self.stretches_at(0, len(self.text))

    def stretches_at(self, start: int, end: int) -> Iterator[Stretch]:
        """Yields the stretches that a range touches."""
        first = bisect_right(self._sections, start, key=lambda section: section.end)
        for section in self._sections[first : bisect_left(self._sections, end, key=lambda one: one.body)]:
            found = self._of_section(section)
            left = bisect_right(found, start, key=lambda stretch: stretch.sentences[-1].end)
            yield from found[left : bisect_left(found, end, key=lambda stretch: stretch.sentences[0].start)]

    def stretch_from(self, start: int) -> Stretch:
        """Returns the stretch that starts at an offset."""
        return next(self.stretches_at(start, start + 1))

    def _of_section(self, section: Section) -> list[Stretch]:
        if section.body not in self._scanned:
            paragraphs = list(self._paragraphs(section.body, section.end, section.headings))
            whole = [sentence for paragraph in paragraphs for sentence in paragraph.sentences]
            plain = all(paragraph.headings == section.headings for paragraph in paragraphs)
            short = plain and 0 < len(whole) <= _MOST_SENTENCES
            self._scanned[section.body] = [Stretch(whole, section.headings)] if short else paragraphs
        return self._scanned[section.body]

    def words(self, sentence: Sentence | Range) -> str:
        """Returns a sentence's words on one line, without markup."""
        return plain_words(self.text[sentence[0] : sentence[1]])

    def unmarked(self, start: int, end: int) -> str:
        """Returns a sentence's words with any spacing. Most have no markup, and cost nothing."""
        text = self.text[start:end]
        return plain_words(text) if "*" in text or "`" in text or may_have_markup(text) else text

    def _paragraphs(self, start: int, end: int, headings: tuple[str, ...]) -> Iterator[Stretch]:
        text, header = self.text, tuple[str, ...]()
        for cut in (*map(re.Match.start, _BREAK.finditer(text, start, end)), end):
            (left, right), start = trim(text, start, cut), cut
            if left == right:
                continue
            if text[left] == "|":
                yield Stretch([Sentence(left, right, left)], (*headings, *header))
                header = header or (text[left:right],)
                continue
            header, found = (), []
            for first, last in sentence_spans(text, left, right):
                bullet = text[first] in _BULLETS and _BULLET.match(text, first, last)
                found.append(Sentence(bullet.end() if bullet else first, last, left))
            for at in range(0, len(found), _MOST_SENTENCES):
                yield Stretch(found[at : at + _MOST_SENTENCES], headings)


def plain_words(text: str) -> str:
    """Puts a text on one line, without markup."""
    text = blank_markup("\n" + text).replace("**", "").replace("`", "")
    return " ".join((text if text.isascii() else _WRAP_IN_HAN.sub("", text)).split())


def topic_word(term: str) -> str | None:
    """A term's stem, or None for a word of the stop list."""
    return None if term in FILLER_WORDS else stem(term) if term.isascii() else term


def topic_words(text: str) -> set[str]:
    """The stems, numbers and pairs of Han characters in a text, without the stop list's words."""
    return set(topic_terms(text))


def topic_terms(text: str) -> list[str]:
    """The same words in order, each as often as it is said."""
    return list(chain.from_iterable(map(_token_words, text.split())))


def word_counts(headings: Iterable[str], said: Iterable[str]) -> Counter[str]:
    """Counts the words that a stretch says, those of its headings, and their single Han characters."""
    words = [*topic_words(" ".join(headings)), *said]
    counts, joined = Counter(words), "".join(words)
    for character, count in () if joined.isascii() else Counter(HAN_CHARACTER.findall(joined)).items():
        counts[character] = (count + 1) // 2  # Pairs overlap, so most characters stand in two.
    return counts


def with_characters(words: set[str]) -> set[str]:
    """Adds the single Han characters, which find a word that is worded a little differently."""
    joined = "".join(words)
    return words if joined.isascii() else words.union(HAN_CHARACTER.findall(joined))


@lru_cache(1 << 16)
def _token_words(token: str) -> tuple[str, ...]:
    return tuple(filter(None, map(topic_word, terms(token))))
