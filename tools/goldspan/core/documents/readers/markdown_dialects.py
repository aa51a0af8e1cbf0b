"""What site generators and MDX add to Markdown, taken out so that a CommonMark parser can read the rest.

That is the fences of admonitions and tabs, JSX tags, imports and comments, and the indentation inside them.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from goldspan.core.documents.model import Range
from goldspan.core.text.patterns import ScreenedPattern, lazy_pattern

NOTE_NAME = lazy_pattern(
    r"(?i)note|warn|caution|danger|alert|admonition|callout|banner|important|deprecat|aside|hint"
    r"|\b(?:tip|info)\b"
)
INCLUDE = lazy_pattern(r"\{\{#\w*include [^{}\n]{1,300}\}\}")
"""Names a file that mdBook puts in its place. No reader sees it."""
_MAY_HAVE_ANY = ScreenedPattern(
    r"(?m)^[ \t]*(?::::|!!!|\?\?\?|=== |\{%|\{\{[<%]|import |export )|</[A-Z]|\{/\*"
)
_FENCE = lazy_pattern(r"[ \t>]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)?(`{3,}(?![^\n]*`)|~{3,})")
_TITLE = r"""(?P<name>[\w-]*)[\w -]{0,40}?[ \t]*["']|(?P<bare>[\w-]+)"""
_MKDOCS = lazy_pattern(rf"""(?:!!!|\?\?\?\+?|(?P<tab>===)(?= +["']))[ \t]+(?:{_TITLE})(?P<title>[^"\n]*)""")
_COLONS = lazy_pattern(r":{3,}[ \t]*\{?\.?(?P<bare>[\w-]*)\}?[ \t\[]*(?P<title>[^\]\n]*)")
_TEMPLATE = lazy_pattern(
    r"\{\{?[%<] *(?P<end>end|/)?(?P<bare>note|tip|warning|danger|caution|hint|alert|callout)"
    r"\b[^{}\n]*\}\}?[ \t]*$"
)
_IMPORT = lazy_pattern(r"""import (?:[\w\s{},*$]{1,2000}? from )?["'][^\n]*""")
_EXPORT = lazy_pattern(r"export (?:const|let|var|function|default|\{)[^\n]*(?:\n[^\n]+)*")
_VALUE = r""""[^"]{0,2000}"|'[^']{0,2000}'|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,2000}\}){0,2000}\}){0,2000}\}"""
_ATTRIBUTE = lazy_pattern(rf"\s+([\w-]+)(?:=({_VALUE}))?")
_INLINE = lazy_pattern(
    rf"""`+[^`\n]*`+|\\.|(?P<comment>\{{/\*)
    |<(?P<closes>/?)(?P<tag>[A-Z][\w.]*)(?P<given>(?:\s+[\w-]+(?:=(?:{_VALUE}))?)*+)\s*>|(?P<end>\n|\Z)""",
    re.VERBOSE,
)
_LOOKS_ONLY = frozenset(
    ["className", "class", "style", "id", "key", "icon", "color", "cols", "groupId", "value"]
)
_AFTER_SPACE = lazy_pattern(r"[^ \t]|\Z")
_DEEPEST = 32


@dataclass
class _Container:
    name: str
    start: int
    indent: int
    is_note: bool
    surplus: int | None = None
    """How much deeper its content is indented, once a line of it was seen."""


class CommonText:
    """The `text` for the parser, with the way back to the file's offsets."""

    def __init__(self, source: str, start: int, *, mdx: bool) -> None:
        self.notes: list[Range] = []
        """The admonitions, in the file."""
        self.titles: set[int] = set()
        """Where the title of a tab or the like starts in the file."""
        self._source, self._mdx, self._kept_from = source, mdx, start
        self._parts: list[str] = []
        self._starts, self._origins = [0], [start]
        self._open: list[_Container] = []
        self._fence = ""
        self._components = set(re.findall(r"</([A-Z][\w.]*[a-z][\w.]*)>", source))
        self._last_comment_end = source.rfind("*/}")
        at = start if _MAY_HAVE_ANY.search(source, start) else len(source)
        while at < len(source):
            at = self._line(at) + 1
        self._close(0, len(source))
        self.text = "".join([*self._parts, source[self._kept_from :]])

    @property
    def shift(self) -> int | None:
        """Where `text` starts in the file, if nothing was taken out of it."""
        return None if self._parts else self._kept_from

    def origin(self, start: int, end: int) -> Range:
        """Maps a range of `text` to the file."""
        first = bisect_right(self._starts, start) - 1
        last = max(bisect_left(self._starts, end) - 1, first)
        left = self._origins[first] + start - self._starts[first]
        return left, max(left, self._origins[last] + end - self._starts[last])

    def unbroken(self, start: int, end: int) -> Iterator[Range]:
        """Cuts a range of `text` wherever something was taken out."""
        for cut in self._starts[bisect_right(self._starts, start) : bisect_left(self._starts, end)]:
            yield start, cut
            start = cut
        yield start, end

    def _drop(self, start: int, end: int, instead: str = "") -> None:
        self._parts.append(self._source[self._kept_from : start] + instead)
        self._starts.append(self._starts[-1] + len(self._parts[-1]))
        self._origins.append(end)
        self._kept_from = end

    def _line(self, start: int) -> int:
        """Reads from the start of a line, and returns the end of the last line that it took."""
        source = self._source
        end = found if (found := source.find("\n", start)) >= 0 else len(source)
        line = source[start:end]
        if not line.strip():
            return end
        at = start + len(line) - len(line.lstrip(" \t"))
        indent = len(source[start:at].expandtabs(4))
        while self._open and self._open[-1].name == "!!!" and indent <= self._open[-1].indent:
            self._close(len(self._open) - 1, start)
        margin = self._dedent(start, at, indent)
        fence = _FENCE.match(line)
        if self._fence:
            if fence and fence[1].startswith(self._fence) and not line[fence.end() :].strip():
                self._fence = ""
        elif fence:
            self._fence = fence[1]
        elif not indent and (code := self._script(start)):
            self._drop(start, code.end())
            return code.end()
        elif not self._admonition(at, end, indent, margin):
            return self._tags(at, indent, margin)
        return end

    def _dedent(self, start: int, at: int, indent: int) -> str:
        """Takes the open containers' indentation off a line, and returns what is left of it."""
        if self._open and self._open[-1].surplus is None:
            self._open[-1].surplus = max(indent - self._open[-1].indent, 0)
        surplus = min(sum(one.surplus or 0 for one in self._open), indent)
        margin = " " * (indent - surplus)
        if surplus and "\t" in self._source[start:at]:
            self._drop(start, min(start + (surplus + 3) // 4, at))
        elif surplus:
            self._drop(start, start + surplus)
        return margin

    def _script(self, start: int) -> re.Match[str] | None:
        exported = _EXPORT.match(self._source, start) if self._mdx else None
        return exported or _IMPORT.match(self._source, start)

    def _admonition(self, at: int, end: int, indent: int, margin: str) -> bool:
        """Reads a line that opens or closes one. Its title stays, or else its kind, as a paragraph."""
        forms = (("!!!", _MKDOCS), (":::", _COLONS), ("{%", _TEMPLATE))
        name, found = next(
            ((n, one) for n, form in forms if (one := form.match(self._source, at, end))), ("", None)
        )
        if found is None:
            return False
        given = found.groupdict()
        if given.get("end") or not (given["bare"] or name == "!!!"):
            self._drop(at, end)
            self._close_last(name, end)
            return True
        title = (
            found.span("title")
            if given.get("title", "").strip() and not (name == "!!!" and given["bare"])
            else None
        )
        left, right = title or (found.span("bare") if given["bare"] else (end, end))
        self._drop(at, left, "\n" + margin)
        self._drop(right, end, "\n")
        self._begin(_Container(name, at, indent, not given.get("tab")))
        if given.get("tab"):
            self.titles.add(left)
        return True

    def _tags(self, at: int, indent: int, margin: str) -> int:
        """Takes comments and the tags of components with content out of a line, which they may prolong."""
        source, blank_until = self._source, at
        while (found := _INLINE.search(source, at)) and found["end"] is None:
            at = found.end()
            if found["comment"] and at <= self._last_comment_end:
                at = source.index("*/}", at) + 3
                self._drop(found.start(), at)
            elif found["tag"] in self._components:
                after = next(_AFTER_SPACE.finditer(source, at)).start()
                starts_line, ends_line = found.start() == blank_until, source[after : after + 1] in "\n"
                is_block = starts_line and (ends_line or NOTE_NAME.search(found["tag"]) is not None)
                if is_block:
                    at = blank_until = after
                self._component(found, at, indent, f"\n\n{margin}" if is_block else "")
        return found.start() if found else len(source)

    def _component(self, tag: re.Match[str], end: int, indent: int, gap: str) -> None:
        """Drops a tag. On a line of its own, what its properties say stays, since the page may show it."""
        done = tag.start()
        for given in _ATTRIBUTE.finditer(self._source, *tag.span("given")) if gap else ():
            if given[2] and given[1] not in _LOOKS_ONLY and "\n" not in given[2]:
                self._drop(done, given.start(2) + 1, gap)
                done = given.end(2) - 1
                if given[1] in ("title", "label"):
                    self.titles.add(given.start(2) + 1)
        self._drop(done, end, gap)
        if tag["closes"]:
            self._close_last(tag["tag"], end)
        else:
            is_note = bool(gap and NOTE_NAME.search(tag["tag"]))
            self._begin(_Container(tag["tag"], tag.start(), indent, is_note, None if gap else 0))

    def _begin(self, container: _Container) -> None:
        # Nobody nests deeper, so these were never closed.
        self._close(_DEEPEST, container.start)
        self._open.append(container)

    def _close_last(self, name: str, end: int) -> None:
        places = [place for place, one in enumerate(self._open) if one.name == name]
        self._close(places[-1] if places else len(self._open), end)

    def _close(self, depth: int, end: int) -> None:
        self.notes += [(one.start, end) for one in self._open[depth:] if one.is_note]
        del self._open[depth:]
