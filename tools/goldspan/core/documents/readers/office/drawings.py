"""What the three Office formats draw alike: text in shapes, tables on slides, charts and diagrams."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from goldspan.core.documents.builder import Piece
from goldspan.core.documents.layout import NestedCell, NestedTable, Para, Part, raised
from goldspan.core.documents.numerals import numeral
from goldspan.core.documents.readers.office.package import OfficePackage, integer, is_on
from goldspan.core.documents.readers.office.symbols import equation, in_font

_NUMBER_STYLES = {
    "alphaLc": "aa",
    "alphaUc": "AA",
    "romanLc": "i",
    "romanUc": "I",
    "circleNum": "①",
    "ea1": "一",
    "arabic": "decimal",
}
_NUMBER_FORMS = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}


class Drawings:
    """Reads the drawings of one part."""

    def __init__(self, package: OfficePackage, name: str) -> None:
        self._package, self._name = package, name

    def text(self, body: Element | None, bullets: bool = False) -> list[Para]:
        """Reads a shape's paragraphs. With `bullets`, they are list items unless they say otherwise."""
        found: list[Para] = []
        counts: dict[int, int] = {}
        for paragraph in body.iterfind("p") if body is not None else ():
            pieces = [piece for child in paragraph for piece in self._pieces(child)]
            if not any(piece.words.strip() for piece in pieces):
                continue
            settings = next(paragraph.iterfind("pPr"), Element("pPr"))
            depth = min(max(integer(settings.get("lvl")), 0), 8) + 1
            numbered = settings.find("buAutoNum")
            counts = {at: count for at, count in counts.items() if at < depth + (numbered is not None)}
            if numbered is not None:
                counts[depth] = counts.get(depth, integer(numbered.get("startAt"), 1) - 1) + 1
                found.append(Para("item", pieces, depth, _marker(numbered.get("type", ""), counts[depth])))
            elif settings.find("buNone") is None and (bullets or settings.find("buChar") is not None):
                found.append(Para("item", pieces, depth))
            else:
                found.append(Para("paragraph", pieces, depth - 1))
        return found

    def graphic(self, element: Element) -> list[Part]:
        """Reads a table, a chart or a diagram. Anything else gives nothing."""
        if element.tag == "tbl":
            return [self._table(element)]
        if element.tag == "chart" and (name := self._package.target(self._name, element.get("r:id"))):
            return self._chart(name)
        if element.tag == "relIds" and (name := self._package.target(self._name, element.get("r:dm"))):
            inside = Drawings(self._package, name)
            return [
                one for body in self._package.xml(name).iterfind("ptLst/pt/t") for one in inside.text(body)
            ]
        if element.tag in ("oleObj", "OLEObject"):
            self._package.warnings.append("an embedded object is not read")
        return []

    def picture(self, element: Element) -> Piece:
        """Returns a piece without words that changes when the picture does."""
        link = element.get("r:embed") or element.get("r:link") or element.get("r:id")
        return Piece("", link=self._package.fingerprint(self._package.target(self._name, link)))

    def _pieces(self, element: Element) -> Iterator[Piece]:
        if element.tag == "br":
            yield Piece("\n")
        elif element.tag in ("m", "oMath", "oMathPara"):
            yield Piece("".join(map(equation, element)))
        elif element.tag == "AlternateContent":
            yield from (piece for branch in element[:1] for one in branch for piece in self._pieces(one))
        elif element.tag in ("r", "fld"):
            style = next(element.iterfind("rPr"), Element("rPr"))
            words = element.findtext("t", "")
            for font in style.iterfind("latin" if words.isascii() or max(words) < "\uf000" else "sym"):
                words = in_font(words, font.get("typeface", ""))
            links = (self._package.target(self._name, one.get("r:id")) for one in style.iter("hlinkClick"))
            yield Piece(
                raised(words) if integer(style.get("baseline")) > 0 else words,
                link=next(links, ""),
                struck=style.get("strike", "noStrike") != "noStrike",
                bold=is_on(style.get("b")),
            )

    def _table(self, table: Element) -> NestedTable:
        has_header = any(is_on(one.get("firstRow")) for one in table.iterfind("tblPr"))
        rows = [
            [
                NestedCell(
                    self.text(cell.find("txBody")),
                    integer(cell.get("rowSpan"), 1),
                    integer(cell.get("gridSpan"), 1),
                    has_header and not number,
                )
                for cell in row.iterfind("tc")
                if not (is_on(cell.get("hMerge")) or is_on(cell.get("vMerge")))
            ]
            for number, row in enumerate(table.iterfind("tr"))
        ]
        return NestedTable(rows)

    def _chart(self, name: str) -> list[Part]:
        """A chart's titles, and its stored values with a column for each series."""
        chart = self._package.xml(name)
        titles = (
            "".join(one.text or "" for one in title.iter() if one.tag in ("t", "v"))
            for title in chart.iter("title")
        )
        parts: list[Part] = [Para("caption", [Piece(", ".join(filter(None, titles)))])]
        series = list(chart.iter("ser"))
        columns = [_points(one, "val", "yVal") for one in series]
        if not any(columns):
            self._package.warnings.append("the values of a chart are not read")
            return parts
        labels = {at: words for one in series for at, words in _points(one, "cat", "xVal").items()}
        rows = [["", *(one.findtext("tx//v", "") for one in series)]]
        for at in sorted({at for column in columns for at in column}):
            rows.append([labels.get(at, ""), *(column.get(at, "") for column in columns)])
        cells = [[NestedCell([Para("paragraph", [Piece(words)])]) for words in row] for row in rows]
        return [*parts, NestedTable(cells)]


def _points(series: Element, *names: str) -> dict[int, str]:
    found: dict[int, str] = {}
    for point in (point for name in names for point in series.iterfind(f"{name}//pt")):
        at = integer(point.get("idx"))
        found[at] = f"{point.findtext('v', '')} {found.get(at, '')}".strip()
    return found


def _marker(scheme: str, number: int) -> str:
    style = next((style for name, style in _NUMBER_STYLES.items() if scheme.startswith(name)), "decimal")
    form = next((form for name, form in _NUMBER_FORMS.items() if scheme.endswith(name)), "{}")
    return form.format(numeral(number, style))
