"""What the cells of an Excel file show."""

import re
from xml.etree.ElementTree import Element

from openpyxl.styles.numbers import BUILTIN_FORMATS

from goldspan.core.documents.builder import Piece
from goldspan.core.documents.layout import raised
from goldspan.core.documents.readers.office.number_formats import general, shown, shown_text
from goldspan.core.documents.readers.office.package import OfficePackage, integer, is_on, value
from goldspan.core.documents.readers.office.symbols import in_font

# These follow the reader's own country. Dates are written year first, and East Asian ones as in China.
_BY_COUNTRY = {
    14: "yyyy-mm-dd",
    22: "yyyy-mm-dd h:mm",
    30: "yyyy-mm-dd",
    31: 'yyyy"年"m"月"d"日"',
    **dict.fromkeys((27, 36, 50, 52, 57), 'yyyy"年"m"月"'),
    **dict.fromkeys((28, 29, 51, 53, 54, 58), 'm"月"d"日"'),
    32: 'h"时"mm"分"',
    33: 'h"时"mm"分"ss"秒"',
    44: '"$"#,##0.00;"$"(#,##0.00);"$"-',
}
_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")


class CellValues:
    """Reads cells with the workbook's shared strings, fonts and number formats."""

    def __init__(self, package: OfficePackage, name: str, book: Element) -> None:
        self._warnings = package.warnings
        self._strings = package.first(name, "sharedStrings").findall("si")
        self._from_1904 = any(is_on(one.get("date1904")) for one in book.iterfind("workbookPr"))
        styles = package.first(name, "styles")
        own = {
            integer(one.get("numFmtId")): one.get("formatCode", "") for one in styles.iterfind("numFmts/*")
        }
        codes, fonts = {**BUILTIN_FORMATS, **_BY_COUNTRY, **own}, dict(enumerate(styles.iterfind("fonts/*")))
        self._styles = {
            at: (codes.get(integer(one.get("numFmtId")), "General"), fonts.get(integer(one.get("fontId"))))
            for at, one in enumerate(styles.iterfind("cellXfs/*"))
        }
        self.uncomputed = 0
        """How many formulas had no stored value."""

    def pieces(self, cell: Element) -> list[Piece]:
        """Returns what a cell shows. A formula that was never computed shows itself."""
        code, font = self._styles.get(integer(cell.get("s")), ("General", None))
        kind, stored, formula = cell.get("t", "n"), cell.findtext("v"), cell.findtext("f")
        if formula is not None and not stored and (kind != "str" or stored is None):
            self.uncomputed += 1
            return [_piece(f"={formula}", font)]
        text = self._strings[int(stored)] if kind == "s" and stored else cell.find("is")
        if text is not None:
            before, after = shown_text(code) if "@" in code else ("", "")
            pieces = [_piece(before, font), *rich_text(text, font), _piece(after, font)]
        elif stored and kind == "n":
            pieces = [_piece(self._number(float(stored), code), font)]
        else:
            pieces = [_piece(("TRUE" if is_on(stored) else "FALSE") if kind == "b" else stored or "", font)]
        return [piece for piece in pieces if piece.words] if any(one.words.strip() for one in pieces) else []

    def _number(self, number: float, code: str) -> str:
        words = general(number) if code == "General" else shown(number, code, self._from_1904)
        if words is None:
            self._warnings.append(f"numbers in the format {code[:40]} are read without it")
        return general(number) if words is None else words


def rich_text(text: Element, font: Element | None = None) -> list[Piece]:
    """Reads a string whose parts may have fonts of their own."""
    runs = [_piece(run.findtext("t", ""), next(run.iterfind("rPr"), font)) for run in text.iterfind("r")]
    return [_piece(text.findtext("t", ""), font), *runs]


def _piece(words: str, font: Element | None) -> Piece:
    if font is None or not words:
        return Piece(words)
    words = _ESCAPE.sub(lambda found: max(chr(int(found[1], 16)), " "), words)
    words = in_font(words, value(font, "name") or value(font, "rFont"))
    on = {one.tag for one in font if is_on(one.get("val", "1"))}
    words = raised(words) if value(font, "vertAlign") == "superscript" else words
    return Piece(words, struck="strike" in on, bold="b" in on)
