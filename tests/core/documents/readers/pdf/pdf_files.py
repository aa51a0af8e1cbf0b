"""Small PDFs for tests: drawn operator by operator, or laid out by fpdf2."""

import fpdf

from goldspan.core.documents.readers import read_document
from goldspan.core.documents.source import DocumentFile

FONTS = {
    "plain": "/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding",
    "bold": "/Subtype/Type1/BaseFont/Helvetica-Bold/Encoding/WinAnsiEncoding",
    "code": "/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding",
    "ligature": "/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[1/fi/f_f_i]>>"
    f"/FirstChar 1/LastChar 126/Widths[{'550 ' * 126}]",
    **{
        name: f"/Subtype/Type0/BaseFont/Song/Encoding/{encoding}/DescendantFonts[<</Type/Font"
        f"/Subtype/CIDFontType0/BaseFont/Song/CIDSystemInfo<</Registry(Adobe)/Ordering({ordering})"
        "/Supplement 0>>/FontDescriptor<</FontName/Song/Flags 6/Ascent 880/Descent -120>>>>]"
        for name, encoding, ordering in [
            ("han", "UniGB-UCS2-H", "GB1"),
            ("unmapped", "Identity-H", "Identity"),
        ]
    },
}
PROSE = (
    "Employees who travel on company business book their journeys through the portal, and they keep every "
    "receipt until the claim has been paid in full. A manager approves each journey before it starts, and "
    "finance checks a sample of the claims at the end of each month."
)


def text(words, x=72, y=700, size=10, font="plain", turn="1 0 0 1", mode=0):
    codes = words.encode("utf-16-be" if font in ("han", "unmapped") else "cp1252")
    return f"BT /{font} {size} Tf {mode} Tr {turn} {x} {y} Tm <{codes.hex()}> Tj ET\n"


def lines(*said, x=72, y=700, pitch=12, **style):
    return "".join(text(words, x, y - pitch * number, **style) for number, words in enumerate(said))


def rows(*said, y=700, columns=(72, 220, 320, 420)):
    return "".join(
        text(words, x, y - 20 * number)
        for number, row in enumerate(said)
        for x, words in zip(columns, row, strict=False)
        if words
    )


def stroke(x, y, to_x, to_y):
    return f"{x} {y} m {to_x} {to_y} l S\n"


def drawn(*pages, annotations=()):
    """A PDF of these content streams. The annotations lie on its first page."""
    fonts = "".join(f"/{name}<</Type/Font{entries}>>" for name, entries in FONTS.items())
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    notes = " ".join(f"{3 + 2 * len(pages) + number} 0 R" for number in range(len(annotations)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[{notes}]>>>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 595 842]"
        f"/Resources<</Font<<{fonts}>>>>>>",
    ]
    for number, content in enumerate(pages):
        objects += [
            f"<</Type/Page/Parent 2 0 R/Contents {4 + 2 * number} 0 R/Annots[{'' if number else notes}]>>",
            f"<</Length {len(content)}>> stream\n{content}\nendstream",
        ]
    objects += [f"<</Type/Annot{entries}>>" for entries in annotations]
    body = "".join(f"{number} 0 obj {one} endobj\n" for number, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer <</Root 1 0 R>>\n".encode()


class Handbook(fpdf.FPDF):
    """Short pages with a running header and a page number."""

    def __init__(self):
        super().__init__(unit="pt", format=(595, 400))
        self.set_margins(72, 72)
        self.set_auto_page_break(True, 72)
        self.set_font("Helvetica", size=10)
        self.add_page()

    def header(self):
        with self.local_context(font_size_pt=12):
            self.text(72, 30, "Example Ltd staff handbook")
            self.text(280, 370, f"Page {self.page_no()}")

    def paragraphs(self, *said, align="L"):
        for words in said:
            self.multi_cell(0, 12, words, align=align, new_x="LMARGIN")
            self.ln(6)
        return self

    def data(self):
        return bytes(self.output())


def read(data):
    return read_document(DocumentFile("policy.pdf", data))


def said(*pages, **options):
    return [block.words for block in read(drawn(*pages, **options)).blocks]
