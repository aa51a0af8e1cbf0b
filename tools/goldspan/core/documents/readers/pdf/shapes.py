"""What stands on a page. Lengths are in points; `y` grows down the page, as the text is read."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

# Bullets and other signs often have a font of their own. A Chinese full stop shows that a line is no code.
_TELLING = re.compile(r"[^\W_]|。")


class Style(NamedTuple):
    """How glyphs are drawn."""

    size: float
    bold: bool = False
    fixed_width: bool = False
    struck: bool = False
    artifact: bool = False
    """The file tags them as no part of its content."""


@dataclass(slots=True, eq=False)
class Word:
    """Glyphs in one style with no space between them. `y` is their baseline."""

    text: str
    left: float
    right: float
    y: float
    style: Style
    order: int
    """Its place among the page's words, as they are drawn."""
    space_before: bool = False
    typed_until: float = 0
    """The right edge of the spaces that are drawn after it, if any."""
    filled_in: bool = False
    """It is a form's value."""
    raised: bool = False
    cites: str = ""


class Stroke(NamedTuple):
    """A straight drawn line: where it lies, and from where to where it runs."""

    at: float
    start: float
    end: float


@dataclass(eq=False)
class Sheet:
    """All that is drawn on one page. `number` counts from 0."""

    number: int
    height: float = 0
    words: list[Word] = field(default_factory=list)
    across: list[Stroke] = field(default_factory=list)
    """The horizontal lines, from the top."""
    upright: list[Stroke] = field(default_factory=list)
    """The vertical lines, from the left."""
    stamps: list[str] = field(default_factory=list)
    sideways: list[str] = field(default_factory=list)
    """Text at a right angle to the rest."""
    scanned: bool = False
    undecoded: bool = False


class Bookmark(NamedTuple):
    """An entry of the file's outline. `depth` and `page` count from 0."""

    title: str
    depth: int
    page: int


class Phrase:
    """Words on one line with no wide gap between them: a line of prose, or of one cell."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.left, self.right = words[0].left, max(word.right for word in words)
        self.text = "".join([" " * word.space_before + word.text for word in words]).strip()

    def move(self, distance: float) -> None:
        """Moves it to the right."""
        self.left, self.right = self.left + distance, self.right + distance


@dataclass(eq=False)
class PrintedLine:
    """The phrases that share a baseline."""

    phrases: list[Phrase]
    y: float
    sheet: Sheet
    frame: int = 0
    """Counts the stretches that text flows through: pages, and columns on them."""
    shift: float = 0
    """How far it was moved to the left, so that its column lies on the page's first."""
    margin: float = 0
    """Where the full lines of its frame end."""
    heading: int = 0
    """The level of the heading that it is part of."""
    opens_heading: bool = False

    @cached_property
    def words(self) -> list[Word]:
        """Its words from the left."""
        return [word for phrase in self.phrases for word in phrase.words]

    @cached_property
    def text(self) -> str:
        """What it says."""
        return " ".join([phrase.text for phrase in self.phrases])

    @cached_property
    def style(self) -> Style:
        """The size of most of it, and what holds for all of it."""
        # A Chinese comment in code is printed in another font.
        words = takewhile(lambda word: not (word.style.fixed_width and word.text in ("//", "#")), self.words)
        styles = {word.style for word in words if not word.raised and _TELLING.search(word.text)}
        if len(styles) == 1:
            return styles.pop()
        styles = styles or {word.style for word in self.words}
        shared = (all(style[number] for style in styles) for number in range(1, len(Style._fields)))
        return Style(usual_style(self.words).size, *shared)

    @property
    def size(self) -> float:
        """The size of its font."""
        return self.style.size

    @property
    def left(self) -> float:
        """Where it starts."""
        return self.phrases[0].left

    @property
    def right(self) -> float:
        """Where it ends."""
        return self.phrases[-1].right

    def as_one_phrase(self) -> Phrase:
        """Joins its phrases."""
        phrase = Phrase(self.words)
        phrase.move(-self.shift)
        return phrase


def usual_style(words: Iterable[Word]) -> Style:
    """The size of most of the text, and whether nearly all of it is bold or of fixed width."""
    counts: Counter[Style] = Counter()
    for word in words:
        counts[word.style] += len(word.text.encode())
    most = 0.9 * counts.total()
    typed = sum(count for style, count in counts.items() if style.fixed_width) > most
    sizes: Counter[float] = Counter()
    for style, count in counts.items():
        # Code may outweigh the prose around it.
        sizes[style.size] += count if typed or not style.fixed_width else 0
    bold = sum(count for style, count in counts.items() if style.bold) > most
    return Style(sizes.most_common(1)[0][0] if sizes else 1, bold, typed)
