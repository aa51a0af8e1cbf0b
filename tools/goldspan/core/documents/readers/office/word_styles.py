"""Word's styles and automatic numbers."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from goldspan.core.documents.numerals import numeral
from goldspan.core.documents.readers.office.package import integer, value

_LEVELS = 9
_NUMBER_STYLES = {
    "decimal": "decimal",
    "decimalHalfWidth": "decimal",
    "decimalZero": "two digits",
    "lowerLetter": "aa",
    "upperLetter": "AA",
    "lowerRoman": "i",
    "upperRoman": "I",
    "ordinal": "ordinal",
    **dict.fromkeys(("chineseCounting", "chineseCountingThousand", "japaneseCounting"), "一"),
    **dict.fromkeys(("taiwaneseCounting", "taiwaneseCountingThousand"), "一"),
    **dict.fromkeys(("decimalEnclosedCircle", "decimalEnclosedCircleChinese"), "①"),
    **dict.fromkeys(("decimalFullWidth", "decimalFullWidth2"), "full width"),
    "chineseLegalSimplified": "壹",
    "ideographTraditional": "甲",
    "ideographZodiac": "子",
    "ideographDigital": "一〇",
    "ideographEnclosedCircle": "㈠",
    "decimalEnclosedParen": "⑴",
    "decimalEnclosedFullstop": "⒈",
}


class WordStyle(NamedTuple):
    """A style, with all that it inherits."""

    ids: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    """Its own name in lower case, and then those of the styles that it is based on."""
    paragraph: dict[str, str] = {}  # noqa: RUF012
    run: dict[str, str] = {}  # noqa: RUF012


def settings_of(properties: Element | None) -> dict[str, str]:
    """Flattens the properties of a paragraph or run. A switch that has no value is on."""
    found: dict[str, str] = {}
    for one in properties if properties is not None else ():
        if one.tag == "numPr":
            found |= settings_of(one)
        elif one.tag != "rFonts":
            found[one.tag] = one.get("val", "1")
        elif font := one.get("ascii"):
            found["font"] = font
    return found


class WordStyles:
    """A document's styles, by id."""

    def __init__(self, part: Element) -> None:
        self._elements = {style.get("styleId", ""): style for style in part.iterfind("style")}
        self._known: dict[str, WordStyle] = {}

    def __getitem__(self, style_id: str) -> WordStyle:
        if style_id not in self._known:
            self._known[style_id] = self._resolve(style_id)
        return self._known[style_id]

    def _resolve(self, style_id: str) -> WordStyle:
        style = WordStyle()
        while style_id and style_id not in style.ids:
            element = self._elements.get(style_id, Element("style"))
            name = value(element, "name", style_id).lower()
            paragraph = settings_of(element.find("pPr"))
            if rank := re.fullmatch(r"(?:heading|标题) ?([1-9])", name):
                paragraph.setdefault("outlineLvl", str(int(rank[1]) - 1))
            run = settings_of(element.find("rPr")) | style.run
            style = WordStyle((*style.ids, style_id), (*style.names, name), paragraph | style.paragraph, run)
            style_id = value(element, "basedOn")
        return style


class ListLabel(NamedTuple):
    """What Word shows before a paragraph of a list."""

    depth: int
    marker: str
    """Empty for a bullet."""
    shown: bool = True
    """False where the paragraph only continues an item."""


class WordNumbers:
    """Counts the paragraphs of each list, in the order in which they are read."""

    def __init__(self, part: Element, styles: WordStyles, warnings: list[str]) -> None:
        self._styles, self._warnings = styles, warnings
        self._definitions = {one.get("abstractNumId", ""): one for one in part.iterfind("abstractNum")}
        self._lists = {one.get("numId", ""): one for one in part.iterfind("num")}
        self._levels: dict[str, tuple[str, dict[int, Element]]] = {}
        # Lists that share a definition share its count, until one of them starts a level again.
        self._counts: dict[str, dict[int, int]] = {}
        self._started: set[tuple[str, int]] = set()

    def next(self, settings: dict[str, str], style: WordStyle) -> ListLabel | None:
        """Counts a paragraph and returns its label, if it is in a list."""
        if (list_id := settings.get("numId", "")) not in self._lists:
            return None
        definition, levels = self._levels_of(list_id)
        by_style = (at for own in style.ids for at, one in levels.items() if value(one, "pStyle") == own)
        at = integer(settings.get("ilvl"), next(by_style, 0))
        if at not in levels:
            return None
        counts = self._counts.setdefault(definition, {})
        self._count(list_id, levels, counts, at)
        pattern = value(levels[at], "lvlText")
        if value(levels[at], ".//numFmt") == "bullet" or not pattern.strip():
            return ListLabel(at + 1, "", bool(pattern.strip()))

        def number(found: re.Match[str]) -> str:
            level = int(found[1]) - 1
            in_digits = levels[at].find("isLgl") is not None
            form = "decimal" if in_digits else value(levels.get(level), ".//numFmt", "decimal")
            return self.written(counts.get(level, 1), form)

        return ListLabel(at + 1, re.sub(r"%([1-9])", number, pattern).strip())

    def written(self, number: int, form: str) -> str:
        """Writes a number in one of Word's formats."""
        if form in ("none", "bullet"):
            return ""
        if form not in _NUMBER_STYLES:
            self._warnings.append(f"automatic numbers in the format {form} are read as digits")
        return numeral(number, _NUMBER_STYLES.get(form, "decimal"))

    def _count(self, list_id: str, levels: dict[int, Element], counts: dict[int, int], at: int) -> None:
        for level in range(at + 1):
            restart = value(self._lists[list_id], f"lvlOverride[@ilvl='{level}']/startOverride")
            start = integer(restart or value(levels.get(level), "start"), 1 if level < at else 0)
            if level not in counts or (restart and (list_id, level) not in self._started):
                counts[level] = start
            elif level == at:
                counts[level] += 1
            self._started.add((list_id, level))
        for level in [level for level in counts if level > at]:
            if at < integer(value(levels.get(level), "lvlRestart"), _LEVELS):
                del counts[level]

    def _levels_of(self, list_id: str) -> tuple[str, dict[int, Element]]:
        if list_id not in self._levels:
            definition = value(self._lists[list_id], "abstractNumId")
            if style := value(self._definitions.get(definition), "numStyleLink"):
                linked = self._lists.get(self._styles[style].paragraph.get("numId", ""))
                definition = value(linked, "abstractNumId", definition)
            own = self._definitions.get(definition, Element("none")).findall("lvl")
            levels = {integer(one.get("ilvl")): one for one in own + self._lists[list_id].findall("*/lvl")}
            self._levels[list_id] = definition, {at: one for at, one in levels.items() if 0 <= at < _LEVELS}
        return self._levels[list_id]
