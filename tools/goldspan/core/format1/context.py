"""What stands around a span, and whether it still says what it said."""

import re
from typing import TYPE_CHECKING

from goldspan.core.anchoring.page import CUT, Part, Surroundings
from goldspan.core.format1.labels import cells_at, lead_ins
from goldspan.core.model.evidence import Context
from goldspan.core.text.markup import without_markup
from goldspan.core.text.normalize import letters_and_numbers
from goldspan.core.text.sentences import trim

if TYPE_CHECKING:
    from goldspan.core.format1.page import Format1Page

# Reach is in UTF-8 bytes, which gives English and Chinese about the same number of words.
# The rest of the quote's own paragraph counts up to here: an exception may come several sentences later.
_OWN_REACH = 700
# A quote closer than this to its paragraph's edge also leans on the adjacent paragraph.
_NEAR = 200
_LEAST_ADJACENT = 80
# Raw characters to read for that much text, markup included.
_WINDOW = 2500
_LABEL_CHARS = 120
_HIDDEN = "(commented out)"

_PARAGRAPH_BREAK = re.compile(r"\n(?:[ \t>]*\n)+")
_PARTIAL_WORD = re.compile(r"[!-~\u00a1-\u2e7f]{1,40}$")
_LAST_NUMBERS = re.compile(r"(\([^()]*\))+$")
_FIRST_NUMBERS = re.compile(r"^(\([^()]*\))+")


def surroundings(page: "Format1Page", start: int, end: int) -> Surroundings:
    """Returns what stands around a range."""
    text = page.text
    start, end = trim(text, start, end)
    section = page.section_at(start)
    floor, ceiling = _edges(page, start, end)
    if cells := cells_at(text, start, end, floor):
        floor, ceiling, labels = cells.start, cells.end, cells.labels
    else:
        labels = lead_ins(text, start, floor)
    if text.rfind("<!--", floor, start) > text.rfind("-->", floor, start):
        labels = (*labels, _HIDDEN)
    behind = _PARAGRAPH_BREAK.split(text[max(floor, start - _WINDOW) : start])[:-3:-1]
    ahead = _PARAGRAPH_BREAK.split(text[end : min(ceiling, end + _WINDOW)], maxsplit=2)[:2]
    return Surroundings(
        tuple(without_markup(heading).strip() for heading in section.headings),
        labels,
        _side([without_markup("\n" + paragraph) for paragraph in behind], -1),
        _side([without_markup("\n" * n + paragraph) for n, paragraph in enumerate(ahead)], 1),
    )


def differences(
    pinned: Context, page: "Format1Page", start: int, end: int, *, split_off: bool = False
) -> list[Part]:
    """The parts of the context that say something else today.

    A file that was `split_off` from another may have lost the outer headings, such as the old file's title.
    """
    today = surroundings(page, start, end)
    start, end = trim(page.text, start, end)
    same: dict[Part, bool] = {
        "headings": page.same_headings(pinned.headings, today.headings, split_off),
        "labels": pinned.labels == today.labels or _label_gists(pinned.labels) == _label_gists(today.labels),
        "before": pinned.before == today.before
        or _before_holds(pinned.before, today.before, page, start, end),
        "after": pinned.after == today.after or _after_holds(pinned.after, today.after, page, start, end),
    }
    return [part for part, holds in same.items() if not holds]


def _label_gists(labels: tuple[str, ...]) -> list[str]:
    return [letters_and_numbers(label)[-_LABEL_CHARS:] for label in labels]


def _edges(page: "Format1Page", start: int, end: int) -> tuple[int, int]:
    return min(page.section_at(start).body, start), max(page.section_at(end - 1).end, end)


def _side(paragraphs: list[str], direction: int) -> str:
    """One side of the context, from the rest of the own paragraph and the adjacent one."""
    own = _cut(paragraphs[0], _OWN_REACH, direction)
    if (
        len(paragraphs) > 1
        and CUT not in own
        and (room := _NEAR - len(letters_and_numbers(own).encode())) > 0
    ):
        adjacent = _cut(paragraphs[1].strip(), max(room, _LEAST_ADJACENT), direction)
        own = f"{own.rstrip()} {adjacent}" if direction > 0 else f"{adjacent} {own.lstrip()}"
    return own.rstrip() if direction > 0 else own.lstrip()


def _cut(text: str, size: int, direction: int) -> str:
    text = text.replace(CUT, "...")
    if len(text.encode()) <= size:
        return text
    kept = text[::direction].encode()[:size].decode(errors="ignore")
    return (_PARTIAL_WORD.sub("", kept).rstrip() + CUT)[::direction]


# Each side is compared together with the quote's nearest character, so that a sign, a digit or a percent
# mark that now touches the quote is seen. The old words must still stand there, and nothing new within reach.
def _before_holds(pinned: str, today: str, page: "Format1Page", start: int, end: int) -> bool:
    edge, floor = page.text[start], _edges(page, start, end)[0]
    wide = letters_and_numbers(
        without_markup("\n" + page.text[max(floor, start - 2 * _WINDOW) : start]) + edge
    )
    old = letters_and_numbers(pinned + edge)
    if pinned.startswith(CUT):
        return wide.endswith(_FIRST_NUMBERS.sub("", old))
    return wide.endswith(old) and len(letters_and_numbers(today + edge)) <= len(old)


def _after_holds(pinned: str, today: str, page: "Format1Page", start: int, end: int) -> bool:
    edge, ceiling = page.text[end - 1], _edges(page, start, end)[1]
    wide = letters_and_numbers(edge + without_markup(page.text[end : min(ceiling, end + 2 * _WINDOW)]))
    old = letters_and_numbers(edge + pinned)
    if pinned.endswith(CUT):
        return wide.startswith(_LAST_NUMBERS.sub("", old))
    return wide.startswith(old) and len(letters_and_numbers(edge + today)) <= len(old)
