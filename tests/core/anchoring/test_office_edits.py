"""Edits to HTML, Word, PowerPoint and Excel files, from the file to the verdict."""

import shutil
import subprocess

import docx
import openpyxl
import pptx
import pytest

from goldspan.core.documents.readers import read_document
from goldspan.core.documents.source import DocumentFile
from tests.core.anchoring.documents import anchor
from tests.core.documents.readers.test_office import field, run, saved, word

CAP = "The cap is 140 EUR per night."
FAR = "Book a single room through the portal well before you leave, and keep what it sends you. " * 4


def heading(country):
    made = docx.Document()
    made.styles.add_style("Policy Section", 1).base_style = made.styles["Heading 1"]
    made.add_paragraph(f"Hotels in {country}", "Policy Section")
    made.add_paragraph(FAR)
    made.add_paragraph(CAP)
    return saved(made)


def merged_cell(country):
    made = docx.Document()
    table = made.add_table(3, 3)
    for row, words in zip(table.rows, ["Land Grade Cap", "- Staff 80", "- Manager 95"], strict=True):
        for cell, one in zip(row.cells, words.split(), strict=True):
            cell.text = one
    table.cell(1, 0).merge(table.cell(2, 0)).text = country
    return saved(made)


def equation(rate):
    return saved(word(f"<p>{run('The late fee is')}<m:oMath><m:r><m:t>+{rate}</m:t></m:r></m:oMath></p>"))


def budget(amount):
    return saved(word(f"<p>{run('The budget is:')}{field('REF', amount)}</p>"))


def styled(style):
    return saved(word(f"<p>{run(FAR)}</p><p>{run(CAP, style)}</p>"))


def header(words):
    made = word(f"<p>{run(FAR)}</p><p>{run(CAP)}</p>")
    made.sections[0].header.paragraphs[0].text = words
    return saved(made)


def slide(country):
    made = pptx.Presentation()
    one = made.slides.add_slide(made.slide_layouts[1])
    one.shapes.title.text, one.placeholders[1].text = country, f"{FAR}\n{CAP}"
    return saved(made)


def sheet(column):
    made = openpyxl.Workbook()
    for row in [["Office", column], *([f"Office {n}", 1000 + n] for n in range(60)), [], ["Lima", 777]]:
        made.active.append(row)
    return saved(made)


def export(day):
    return f"<h1>Hotels</h1><p>{CAP}</p><div role=contentinfo><p>Exported on {day} March 2026 09:15</p></div>"


@pytest.mark.parametrize(
    ("make", "suffix", "old", "new", "quote", "kept"),
    [
        (heading, "docx", "Germany", "Austria", CAP, False),
        (merged_cell, "docx", "Poland", "Norway", "95", False),
        (equation, "docx", "0.05", "0.08", "The late fee is", False),
        (budget, "docx", "250", "900", "The budget is:250", False),
        (styled, "docx", "", "<dstrike/>", CAP, False),
        (styled, "docx", "", "<vanish/>", CAP, False),
        (styled, "docx", "", "<i/>", CAP, True),
        (header, "docx", "Travel", "DRAFT", CAP, False),
        (header, "docx", "Travel", "Travel and hotels", CAP, True),
        (header, "docx", "In force from 1 March", "In force from 1 May", "In force from 1 March", False),
        (slide, "pptx", "Germany", "Austria", CAP, False),
        (sheet, "xlsx", "Cap in EUR", "Cap in USD", "777", False),
        (export, "html", 3, 9, CAP, True),
    ],
)
def test_only_edits_that_change_the_meaning_need_review(make, suffix, old, new, quote, kept):
    name = f"policy.{suffix}"
    found = anchor({name: make(old)}, {name: make(new)}, quote, doc_id=name)
    assert (found.verdict in ("unchanged", "moved", "shifted")) == kept


MARKDOWN = """# Travel

Staff may **book** a [room](https://example.org/rooms)[^1] with `book --now`.

## Rules

3. Ask first.
   - Say why.

   Then wait.
4. Pay ~~later~~ now.

> Keep each invoice.

| City | Cap |
|---|---|
| Lima | 90 |

```
a = 1
  b = 2
```

[^1]: A single one.
"""


@pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")
@pytest.mark.parametrize("suffix", ["html", "docx"])
def test_converted_markdown_has_the_same_blocks(suffix):
    def blocks(name, data):
        found = read_document(DocumentFile(name, data)).blocks
        return [(one.kind, one.level, one.marker, one.words.split()) for one in found]

    command = ["pandoc", "-f", "gfm+footnotes", "-t", suffix, "-o", "-"]
    converted = subprocess.run(command, input=MARKDOWN.encode(), capture_output=True, check=True).stdout
    assert blocks(f"a.{suffix}", converted) == blocks("a.md", MARKDOWN.encode())


def test_text_with_a_utf16_byte_order_mark_is_read():
    assert read_document(DocumentFile("a.txt", CAP.encode("utf-16"))).text == CAP
