"""Writes the Word file and the PDF of the example, in this repository and in the template of `init`.

    python scripts/example_documents.py

Their text is model-written, and the companies are fictional.
"""

import io
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import docx
import fpdf

ROOT = Path(__file__).resolve().parent.parent
CORPORA = (ROOT / "corpus", ROOT / "tools/goldspan/templates/example/corpus")
# One fixed date, so that a second run writes the same bytes.
WRITTEN = datetime(2026, 1, 1, tzinfo=UTC)

CARD_SECTIONS = {
    "1. Getting a card": [
        "Staff who make at least six trips a year may apply for a company card. The finance department "
        "issues it in the holder's own name, and nobody else may use it."
    ],
    "2. Monthly limits": [
        "The limit depends on the kind of card and starts again on the first day of each month.",
        [
            ("Card", "Purchases", "Cash"),
            ("Standard", "3,000 EUR", "400 EUR"),
            ("Field", "7,500 EUR", "900 EUR"),
        ],
    ],
    "3. Theft": [
        "A stolen company card must be reported to the issuing bank within 24 hours. The bank blocks it and "
        "sends a new one to the holder's office."
    ],
}
BILLING_SECTIONS = {
    "一、服务内容": ["直付是指本公司直接与合作医院结算，被保险人无须先行垫付。"],
    "二、预约": [
        "使用直付服务，应当提前向本公司预约。各类医院的要求如下：",
        [
            ("医院类别", "提前预约", "押金"),
            ("公立医院", "2个工作日", "1000元"),
            ("私立医院", "4个工作日", "5000元"),
        ],
    ],
    "三、取消": ["取消预约不收取费用，押金按原支付方式退回。"],
}


class CardRules(fpdf.FPDF):
    """A PDF with a running header and page numbers, which goldspan keeps out of quotes."""

    def header(self):
        self.set_font("helvetica", size=8)
        self.cell(text="Quillmoor Instruments, finance handbook")
        self.ln(14)

    def footer(self):
        self.set_y(-15)
        self.set_font("helvetica", size=8)
        self.cell(0, text=f"Page {self.page_no()}", align="C")

    def paragraph(self, text, size=11, style=""):
        self.set_font("helvetica", style, size)
        self.multi_cell(0, size / 2, text, align="L")
        self.ln(4)


def card_rules():
    pdf = CardRules()
    pdf.set_creation_date(WRITTEN)
    pdf.add_page()
    pdf.paragraph("Company cards", 18, "B")
    for number, (heading, blocks) in enumerate(CARD_SECTIONS.items(), 1):
        if number == len(CARD_SECTIONS):
            pdf.add_page()
        pdf.paragraph(heading, 13, "B")
        for block in blocks:
            if isinstance(block, str):
                pdf.paragraph(block)
            else:
                with pdf.table(block):
                    pass
    return bytes(pdf.output())


def direct_billing():
    document = docx.Document()
    document.core_properties.author = ""
    document.add_heading("青禾安康医疗保险直付服务说明", 1)
    for heading, blocks in BILLING_SECTIONS.items():
        document.add_heading(heading, 2)
        for block in blocks:
            if isinstance(block, str):
                document.add_paragraph(block)
                continue
            table = document.add_table(0, len(block[0]), "Table Grid")
            for row in block:
                for cell, text in zip(table.add_row().cells, row, strict=True):
                    cell.text = text
    document.save(saved := io.BytesIO())
    return with_fixed_dates(saved)


def with_fixed_dates(archive):
    fixed = io.BytesIO()
    with zipfile.ZipFile(archive) as source, zipfile.ZipFile(fixed, "w") as target:
        for name in source.namelist():
            entry = zipfile.ZipInfo(name, WRITTEN.timetuple()[:6])
            target.writestr(entry, source.read(name), zipfile.ZIP_DEFLATED)
    return fixed.getvalue()


def main():
    documents = {"expenses/cards.pdf": card_rules(), "insurance/direct-billing.docx": direct_billing()}
    for corpus in CORPORA:
        for doc_id, content in documents.items():
            (corpus / doc_id).write_bytes(content)
            print(corpus / doc_id)


if __name__ == "__main__":
    main()
