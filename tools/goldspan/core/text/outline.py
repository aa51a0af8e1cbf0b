"""A document's sections: Markdown headings, and numbered titles such as `3.2 Lodging` or `第八条 等待期`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from goldspan.core.text.patterns import lazy_pattern

CHINESE_NUMERAL = r"[零〇一二两三四五六七八九十百千\d]{1,8}"

# A scan by line and not a Markdown parser: this runs over the whole corpus, a hundred times faster.
_LINE = lazy_pattern(
    rf"""\n(?=[-=\#`~第\d*+<\t ])(?:
          [ ]{{0,3}}(?P<hashes>\#{{1,6}})[ \t]+(?P<title>[^\n]{{0,500}})
        | [ ]{{0,3}}<h(?P<level>[1-6])\b[^\n<>]{{0,200}}>(?P<tagged>[^\n]{{1,500}})</h[1-6]>[ \t]*
        | [ \t]{{0,24}}(?:[-*+][ ]+|\d{{1,2}}[.)][ ]+)?(?P<fence>(?:```+|~~~+)[^`\n]{{0,200}})
        | [ ]{{0,3}}(?P<rule>===+|---+)[ \t]*
        | [ ]{{0,3}}(?P<numbered>
              (?:第{CHINESE_NUMERAL}(?P<unit>[编章节条])|(?P<dotted>\d{{1,2}}(?:\.\d{{1,2}})+)\.?)
              [ \t\u3000]+[A-Z\u4e00-\u9fff][^\n.,;:。，；：!?！？]{{0,50}}
          )(?!\n[a-z]|\n\d+[ ])
    )(?=\n|\Z)""",
    re.VERBOSE,
)
_FRONT_MATTER = lazy_pattern(r"---\n(?=[\w-]+:)(.{0,20000}?)\n---[ \t]*(?=\n|\Z)", re.DOTALL)
_TITLE = lazy_pattern(r"""(?m)^title:[ \t]*["']?(.*?)["']?[ \t]*$""")
_BELOW_MARKDOWN = 7
_LONGEST_UNDERLINED_TITLE = 200


class Section(NamedTuple):
    """A heading and the text up to the next one, with the headings above it."""

    start: int
    body: int
    """Where the heading's line ends."""
    end: int
    headings: tuple[str, ...]


def sections(text: str) -> list[Section]:
    """Consecutive sections that cover the text; the first has no heading of its own and may be empty."""
    found: list[Section] = []
    levels: list[int] = []
    titles: tuple[str, ...] = ()
    start = body = 0
    for next_start, next_body, level, title in _headings(text):
        found.append(Section(start, body, next_start, titles))
        while levels and levels[-1] >= level:
            levels.pop()
        titles = titles[: len(levels)]
        if title:
            levels.append(level)
            titles = (*titles, title)
        start, body = next_start, next_body
    found.append(Section(start, body, len(text), titles))
    return found


def first_heading(text: str) -> str:
    """Returns the first heading or title, or nothing."""
    return next((title for *_, title in _headings(text) if title), "")


def _headings(text: str) -> Iterator[tuple[int, int, int, str]]:
    after = 0
    if front := _FRONT_MATTER.match(text):
        title = _TITLE.search(front[1])
        after = front.end()
        yield 0, after, 0, title[1] if title else ""
    fence = ""
    for line in _LINE.finditer("\n" + text, after):
        start, end = line.start(), line.end() - 1
        kind = line.lastgroup
        if kind == "fence":
            fence = _fence_after(fence, line["fence"].rstrip())
        elif fence:
            continue
        elif kind == "title":
            yield start, end, len(line["hashes"]), line["title"].strip().removesuffix(" " + line["hashes"])
            after = end
        elif kind == "tagged":
            yield start, end, int(line["level"]), line["tagged"].strip()
            after = end
        elif kind == "numbered":
            depth = "编章节条".index(line["unit"]) if line["unit"] else 4 + line["dotted"].count(".")
            yield start, end, _BELOW_MARKDOWN + depth, line["numbered"].strip()
            after = end
        elif (above := _underlined(text, start, after)) is not None:
            yield above, end, 1 if line["rule"][0] == "=" else 2, text[above:start].strip()
            after = end


def _fence_after(opened: str, line: str) -> str:
    """The code fence that is open after this one. Only a bare fence, at least as long, closes."""
    marks = line[: len(line) - len(line.lstrip(line[0]))]
    if not opened:
        return marks
    return "" if marks == line and marks.startswith(opened) else opened


def _underlined(text: str, rule: int, earliest: int) -> int | None:
    """Where the title above a rule starts, if a single line stands there."""
    start = text.rfind("\n", 0, max(rule - 1, 0)) + 1
    alone = start == 0 or text[start - 2 : start] == "\n\n"
    fits = start >= earliest and rule - start < _LONGEST_UNDERLINED_TITLE
    return start if alone and fits and text[start:rule].strip() else None
