"""The paragraphs and tables of one part of a Word file, with its tracked changes accepted."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from goldspan.core.documents.builder import Piece
from goldspan.core.documents.layout import NestedCell, NestedTable, Para, Part, raised
from goldspan.core.documents.model import BlockKind
from goldspan.core.documents.readers.office.drawings import Drawings
from goldspan.core.documents.readers.office.package import OfficePackage, integer, is_on
from goldspan.core.documents.readers.office.symbols import equation, in_font
from goldspan.core.documents.readers.office.word_fields import WordField
from goldspan.core.documents.readers.office.word_styles import WordNumbers, WordStyle, WordStyles, settings_of

_KINDS: dict[str, BlockKind] = {
    **dict.fromkeys(("source code", "html preformatted", "code", "code block", "preformatted text"), "code"),
    **dict.fromkeys(("quote", "intense quote", "block text", "quotations", "block quotation"), "note"),
    "caption": "caption",
    "image caption": "paragraph",
    "title": "front",
    "subtitle": "paragraph",
}
_CODE_STYLES = frozenset({"verbatim char", "html code", "source text", "code"})
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = frozenset({"pPr", "rPr", "sdtPr", "sdtEndPr", "moveFrom", "rt", "rubyPr", "delInstrText"})
_BODY_LEVEL = 9


class WordContext(NamedTuple):
    """What all the parts of one file share."""

    package: OfficePackage
    styles: WordStyles
    numbers: WordNumbers
    furniture: list[str]
    cite: Callable[[Element, str], str]
    """Takes a reference to a footnote or endnote and its own mark, if any, and returns the mark."""


class WordText:
    """Reads the body, a header or the footnotes."""

    def __init__(self, context: WordContext, name: str, is_margin: bool = False) -> None:
        self._context, self._name, self._is_margin = context, name, is_margin
        self._drawings = Drawings(context.package, name)
        self._fields: list[WordField] = []
        self._pieces: list[Piece] = []
        self._floating: list[Part] = []
        """The text boxes and charts that are tied to the paragraph being read."""
        self._changing: set[int] = set()
        """The pieces that show a page's number or the like."""

    def parts(self, container: Element) -> list[Part]:
        """Reads the paragraphs and tables in an element."""
        outer = self._pieces, self._floating, self._changing
        self._pieces, self._floating, self._changing = [], [], set()
        parts: list[Part] = []
        for element in _within(container, "p", "tbl", "altChunk", "oMathPara"):
            if element.tag == "p":
                parts += self._paragraph(element)
            elif element.tag == "tbl":
                parts += [*self._finish("paragraph"), self._table(element)]
            elif element.tag == "oMathPara":
                parts.append(Para("paragraph", [Piece(equation(element))]))
            else:
                self._context.package.warnings.append("an inserted file is not read; save it again in Word")
        parts += self._finish("paragraph")
        self._pieces, self._floating, self._changing = outer
        return parts

    def _paragraph(self, element: Element) -> list[Part]:
        own = settings_of(element.find("pPr"))
        style = self._context.styles[own.get("pStyle", "")]
        self._inline(element, style.run, Piece(""))
        ending = style.run | settings_of(element.find("pPr/rPr"))
        if "del" in ending or "moveFrom" in ending or (is_on(ending.get("vanish")) and not self._pieces):
            # Without its end the paragraph has no number, and what is left of it joins the next.
            if not any(piece.words.strip() and not piece.struck for piece in self._pieces):
                return self._finish("paragraph")
            return []
        if any(name.startswith("toc ") for name in style.names[:1]):
            self._context.furniture.extend(
                one.words for one in self._finish("paragraph") if isinstance(one, Para)
            )
            return []
        return self._finish(*self._role(style.paragraph | own, style))

    def _role(self, settings: dict[str, str], style: WordStyle) -> tuple[BlockKind, int, str]:
        label = self._context.numbers.next(settings, style)
        kind: BlockKind = next((_KINDS[name] for name in style.names if name in _KINDS), "paragraph")
        rank = integer(settings.get("outlineLvl"), _BODY_LEVEL)
        if 0 <= rank < _BODY_LEVEL and kind != "front":
            return "heading", rank + 1, label.marker if label else ""
        if label is None:
            return kind, int("definition" in style.names), ""
        return "item" if label.shown else kind, label.depth, label.marker

    def _finish(self, kind: BlockKind, level: int = 0, marker: str = "") -> list[Part]:
        pieces = self._without_page_numbers() if self._is_margin and self._changing else self._pieces
        if marker and not any(piece.words.strip() for piece in pieces):
            # A number that stands alone, as in a table's first column, is all that the paragraph says.
            kind, marker, pieces = "paragraph", "", [Piece(marker), *pieces]
        parts = [Para(kind, pieces, level, marker), *self._floating] if pieces else self._floating
        self._pieces, self._floating, self._changing = [], [], set()
        return parts

    def _without_page_numbers(self) -> list[Piece]:
        """Moves the stretches between tabs that hold a page's number to the furniture."""
        kept: list[Piece] = []
        start = 0
        for end, piece in enumerate([*self._pieces, Piece("\t")], 1):
            if piece.words in ("\t", "\n"):
                if self._changing.isdisjoint(range(start, end)):
                    kept += self._pieces[start:end]
                else:
                    self._context.furniture.append(Para("paragraph", self._pieces[start:end]).words)
                start = end
        return kept

    def _inline(self, elements: Iterable[Element], settings: dict[str, str], look: Piece) -> None:
        for element in elements:
            tag = element.tag
            if tag == "r":
                self._run(element, settings, look)
            elif tag in ("oMath", "oMathPara"):
                self._add(look._replace(words=equation(element)))
            elif tag == "hyperlink":
                target = self._context.package.target(self._name, element.get("r:id"))
                anchor = f"#{element.get('anchor')}" if element.get("anchor") else ""
                self._inline(element, settings, look._replace(link=target + anchor))
            elif tag == "fldSimple":
                self._fields.append(field := WordField(element.get("instr", ""), in_result=True))
                self._inline(element, settings, look)
                field.in_result = len(element) > 0
                self._end_field(look)
            elif tag not in _UNSEEN:
                self._inline(_branch(element), settings, look._replace(struck=look.struck or tag == "del"))

    def _run(self, run: Element, inherited: dict[str, str], look: Piece) -> None:
        own = settings_of(run.find("rPr"))
        style = self._context.styles[own.get("rStyle", "")]
        settings = inherited | style.run | own
        look = look._replace(
            struck=look.struck or is_on(settings.get("strike")) or is_on(settings.get("dstrike")),
            bold=is_on(settings.get("b")),
            code=not _CODE_STYLES.isdisjoint(style.names),
        )
        for element in run:
            if element.tag in ("fldChar", "instrText"):
                self._field_part(element, look)
            elif is_on(settings.get("vanish")):
                continue
            elif element.tag in ("footnoteReference", "endnoteReference"):
                own_mark = is_on(element.get("customMarkFollows"))
                if not look.struck:
                    mark = "".join(_words(one, settings) for one in run) if own_mark else ""
                    self._add(look._replace(cites=self._context.cite(element, mark)))
                if own_mark:
                    return
            elif words := _words(element, settings):
                self._add(look._replace(words=words))
            elif element.tag == "ruby":
                self._inline(element, inherited, look)
            elif element.tag not in _UNSEEN and not look.struck:
                self._drawing(element)

    def _field_part(self, element: Element, look: Piece) -> None:
        step = element.get("fldCharType")
        if step == "begin":
            self._fields.append(WordField(form=element.find("ffData")))
        elif self._fields and step == "end":
            self._end_field(look)
        elif self._fields:
            self._fields[-1].instruction += element.text or ""
            self._fields[-1].in_result |= step == "separate"

    def _end_field(self, look: Piece) -> None:
        field = self._fields.pop() if self._fields else WordField()
        if field.changes_by_itself:
            self._changing.add(max(len(self._pieces) - 1, 0))
        if (words := field.own_words()) is None:
            self._context.package.warnings.append(f"a {field.name} field has no stored value")
        elif words:
            self._add(look._replace(words=words))

    def _add(self, piece: Piece) -> None:
        if all(field.in_result for field in self._fields):
            link = piece.link or next(filter(None, (field.link for field in self._fields)), "")
            self._pieces.append(piece._replace(link=link))

    def _drawing(self, element: Element) -> None:
        if element.tag == "txbxContent":
            self._floating += self.parts(element)
        elif element.tag in ("blip", "imagedata"):
            self._add(self._drawings.picture(element))
        elif element.tag == "textpath" and (words := element.get("string")):
            self._floating.append(Para("note", [Piece(words)]))
        elif parts := self._drawings.graphic(element):
            self._floating += parts
        else:
            for child in _branch(element):
                self._drawing(child)

    def _table(self, table: Element) -> NestedTable:
        rows: list[list[NestedCell]] = []
        # For each column, where the cell lies that a merge from below would extend.
        above: dict[int, tuple[int, int]] = {}
        for row in _within(table, "tr"):
            settings = settings_of(row.find("trPr"))
            if "del" in settings:
                continue
            column, header = max(integer(settings.get("gridBefore")), 0), is_on(settings.get("tblHeader"))
            cells = [NestedCell([], 1, column, header)] if column else []
            reaching, above = above, {}
            for cell in _within(row, "tc"):
                own = settings_of(cell.find("tcPr"))
                width = max(integer(own.get("gridSpan"), 1), 1)
                if own.get("vMerge", "restart") != "restart" and column in reaching:
                    at, place = above[column] = reaching[column]
                    rows[at][place] = rows[at][place]._replace(rows=len(rows) - at + 1)
                elif own.get("hMerge", "restart") != "restart" and cells:
                    cells[-1] = cells[-1]._replace(columns=cells[-1].columns + width)
                else:
                    above[column] = len(rows), len(cells)
                    cells.append(NestedCell(self.parts(cell), 1, width, header))
                column += width
            rows.append(cells)
        return NestedTable(rows)


def _words(element: Element, settings: dict[str, str]) -> str:
    if element.tag in ("t", "delText"):
        words = in_font(element.text or "", settings.get("font", ""))
        return raised(words) if settings.get("vertAlign") == "superscript" else words
    if element.tag == "sym":
        return in_font(chr(int(element.get("char", "20"), 16)), element.get("font", ""))
    return _SIGNS.get(element.tag, "")


def _branch(element: Element) -> list[Element]:
    """An element's children. Of content that is stored in several forms, only the first."""
    return element[:1] if element.tag == "AlternateContent" else list(element)


def _within(container: Element, *tags: str) -> Iterator[Element]:
    """Finds children, through content controls and other wrappers."""
    for child in _branch(container):
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN and child.tag != "del":
            yield from _within(child, *tags)
