import datetime
import io
import random
import re
import zipfile

import docx
import openpyxl
import pptx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.comments import Comment
from openpyxl.styles import Font
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from goldspan.core.documents.readers import read_document
from goldspan.core.documents.readers.office.number_formats import shown
from goldspan.core.documents.source import DocumentFile
from goldspan.core.model.errors import InputError
from goldspan.services.repository.reading import DocumentReaders

SPACES = nsdecls("w", "m")


def saved(made):
    made.save(out := io.BytesIO())
    return out.getvalue()


def read(made, suffix="docx"):
    return read_document(DocumentFile(f"a.{suffix}", made if isinstance(made, bytes) else saved(made)))


def word_xml(source):
    """Parses Word's XML, written without its prefix."""
    source = re.sub(r"(</?| )(\w+)(?=[=>]|/>| \w+=)", r"\1w:\2", source)
    return parse_xml(f"<w:all {SPACES}>{source}</w:all>")


def word(body):
    made = docx.Document()
    made.element.body[:0] = list(word_xml(body))
    return made


def run(words, style=""):
    return f"<r><rPr>{style}</rPr><t>{words}</t></r>"


def field(instruction, result="", form=""):
    shown = result and f'<r><fldChar fldCharType="separate"/></r>{run(result)}'
    return (
        f'<r><fldChar fldCharType="begin">{form}</fldChar></r><r><instrText>{instruction}</instrText></r>'
        f'{shown}<r><fldChar fldCharType="end"/></r>'
    )


FRACTION = "<m:f><m:num><m:r><m:t>a+1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"


@pytest.mark.parametrize(
    ("inside", "text"),
    [
        (run("120", "<vanish/>") + run("140"), "140"),
        (run("120", "<dstrike/>") + run("140", '<strike val="0"/>'), "~~120~~140"),
        (f"<del><r><delText>120</delText></r></del><ins>{run('140')}</ins>", "~~120~~140"),
        (f'<fldSimple instr="DOCPROPERTY">{run("250")}</fldSimple>', "250"),
        (field("REF", "900"), "900"),
        (field("FORMCHECKBOX", form="<ffData><checkBox><checked/></checkBox></ffData>"), "☒"),
        (f"<sdt><sdtPr/><sdtContent>{run('Peru')}</sdtContent></sdt>", "Peru"),
        ('<r><sym font="Wingdings" char="F0FC"/></r>', "✓"),
        (f"<m:oMath>{FRACTION}</m:oMath>", "(a+1)/2"),
        (run("10") + run("2", '<vertAlign val="superscript"/>'), "10²"),
        (f"{run('A.')}<r><pict><txbxContent><p>{run('B.')}</p></txbxContent></pict></r>", "A.\n\nB."),
        (f"<pPr><rPr><del/></rPr></pPr>{run('A')}</p><p>{run('B.')}", "AB."),
    ],
)
def test_a_paragraph_reads_as_word_shows_it(inside, text):
    assert read(word(f"<p>{inside}</p>")).text == text + "\n"


def test_a_field_without_a_value_is_named():
    assert read(word(f"<p>{field('REF')}</p>")).warnings == ("a REF field has no stored value",)


def test_a_style_based_on_a_heading_is_a_heading():
    made = docx.Document()
    made.styles.add_style("Policy Section", 1).base_style = made.styles["Heading 2"]
    made.add_paragraph("Hotels", "Policy Section")
    assert read(made).text == "## Hotels\n"


def test_automatic_numbers_are_those_that_word_shows():
    def clause(level, of=90):
        return f'<p><pPr><numPr><ilvl val="{level}"/><numId val="{of}"/></numPr></pPr>{run("Yes.")}</p>'

    made = word(
        clause(0) + clause(1) + f"<p>{run('So.')}</p>" + clause(1) + clause(0) + clause(1) + clause(0, 91)
    )
    made.part.numbering_part.element[:0] = word_xml(
        '<abstractNum abstractNumId="90"><lvl ilvl="0"><start val="10"/><numFmt val="chineseCounting"/>'
        '<lvlText val="第%1条"/></lvl><lvl ilvl="1"><start val="1"/><isLgl/><lvlText val="%1.%2"/></lvl>'
        '</abstractNum><num numId="90"><abstractNumId val="90"/></num><num numId="91">'
        '<abstractNumId val="90"/><lvlOverride ilvl="0"><startOverride val="101"/></lvlOverride></num>'
    )
    markers = [block.marker for block in read(made).blocks]
    assert markers == ["第十条", "10.1", "", "10.2", "第十一条", "11.1", "第一百零一条"]


def word_table():
    made = docx.Document()
    table = made.add_table(3, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Caps"
    table.cell(1, 0).merge(table.cell(2, 0)).text = "Poland"
    table.cell(1, 1).text, table.cell(2, 1).text = "80", "95"
    return made


def test_merged_cells_keep_values_in_their_columns():
    cells = {block.words: block.cell[1:5] for block in read(word_table()).blocks}
    assert cells == {"Caps": (0, 0, 1, 2), "Poland": (1, 0, 2, 1), "80": (1, 1, 1, 1), "95": (2, 1, 1, 1)}


def test_footnotes_and_endnotes_are_numbered_in_the_order_of_citing():
    marks = '<r><footnoteReference id="7"/></r><r><endnoteReference id="7"/></r>'
    made = word(f"<p>{run('Cap')}{marks}{run('.')}</p>")
    for kind in ("footnote", "endnote"):
        notes = (
            f'<w:all {SPACES}><w:{kind} w:id="7"><w:p><w:r><w:t>{kind}</w:t></w:r></w:p></w:{kind}></w:all>'
        )
        part = Part(PackURI(f"/word/{kind}s.xml"), "application/xml", notes.encode(), made.part.package)
        made.part.relate_to(
            part, f"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}s"
        )
    document = read(made)
    assert document.text == "Cap[^1][^i].\n\n[^1]: footnote\n\n[^i]: endnote\n"
    assert document.blocks[0].words == "Cap."


def test_a_page_header_can_be_cited_without_its_page_number():
    made = word(f"<p>{run('Cap.')}</p>")
    line = f"<p>{run('Superseded')}<r><tab/></r>{run('Page')}{field('PAGE', '3')}</p>"
    made.sections[0].header._element.extend(word_xml(line))
    document = read(made)
    assert (document.text, document.furniture) == ("Superseded\n\nCap.\n", ("Page3",))
    assert document.status == ("stamp: Superseded",)


def deck():
    made = pptx.Presentation()
    first, hidden, last = (made.slides.add_slide(made.slide_layouts[kind]) for kind in (1, 1, 6))
    first.shapes.title.text, first.placeholders[1].text = "Hotels", "Book early."
    first.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "In a group."
    first.notes_slide.notes_text_frame.text = "Say why."
    hidden.shapes.title.text = "Old"
    hidden.element.set("show", "0")
    table = last.shapes.add_table(2, 2, 0, 0, 9, 9).table
    table.cell(0, 0).merge(table.cell(1, 0))
    table.cell(0, 0).text, table.cell(0, 1).text, table.cell(1, 1).text = "Peru", "Cap", "90"
    chart = CategoryChartData()
    chart.categories = ["May"]
    chart.add_series("Trips", [4])
    last.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 9, 9, chart)
    return made


def test_slides_are_sections_with_their_shapes_tables_charts_and_notes():
    document = read(deck(), "pptx")
    assert document.text == (
        "# Hotels\n\n- Book early.\n\nIn a group.\n\nSay why.\n\n# Slide\n\n"
        "| Peru | Cap |\n| --- | --- |\n|  | 90 |\n\n|  | Trips |\n| --- | --- |\n| May | 4 |\n"
    )
    assert document.warnings == ("hidden slides are left out: 2",)


def book():
    made = openpyxl.Workbook()
    sheet = made.active
    for row in (
        ["Caps"],
        [],
        ["Land", "Cap", "Old"],
        ["Peru", 0.125, 1],
        [None, "=B4*2"],
        [],
        ["Day", "Fee"],
    ):
        sheet.append(row)
    sheet.append([datetime.date(2026, 3, 1), 7])
    sheet.merge_cells("A4:A5")
    sheet["B4"].number_format, sheet["B4"].comment = "0.0%", Comment("Net.", "")
    sheet["A7"].font = sheet["B7"].font = Font(bold=True)
    sheet["B8"].font = Font(strike=True)
    sheet.column_dimensions["C"].hidden = True
    made.create_sheet("Work").sheet_state = "hidden"
    return made


def test_a_sheet_reads_as_excel_shows_it():
    document = read(book(), "xlsx")
    assert document.text == (
        "# Sheet\n\nCaps\n\n| Land | Cap |\n| --- | --- |\n| Peru | 12.5%[^Sheet!B4] |\n|  | =B4*2 |\n\n"
        "| Day | Fee |\n| --- | --- |\n| 2026-03-01 | ~~7~~ |\n\n[^Sheet!B4]: Net.\n"
    )
    assert [warning.split()[1] for warning in document.warnings] == ["rows", "hidden", "with"]


@pytest.mark.parametrize(
    ("number", "code", "words"),
    [
        (1234.5, '#,##0.00 "EUR"', "1,234.50 EUR"),
        (-1234.5, "[$€-407]#,##0;[Red]([$€-407]#,##0)", "(€1,235)"),
        (-2.675, "0.00", "-2.68"),
        (0, '0;-0;"none"', "none"),
        (1500000, '0.0,,"m"', "1.5m"),
        (12345, "0.00E+00", "1.23E+04"),
        (5551234, "[<=9999999]000-0000;0", "555-1234"),
        (7, "00000", "00007"),
        (0.1 + 0.2, "@", "0.3"),
        (46082.75, "d mmmm yyyy h:mm AM/PM", "1 March 2026 6:00 PM"),
        (46082, 'yyyy"年"m"月"d"日"', "2026年3月1日"),
        (1.5, "[h]:mm", "36:00"),
        (1.5, "# ?/?", None),
    ],
)
def test_numbers_are_shown_in_their_format(number, code, words):
    assert shown(number, code) == words


def changed(data, change):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return out.getvalue()


@pytest.mark.parametrize(("make", "suffix"), [(word_table, "docx"), (deck, "pptx"), (book, "xlsx")])
def test_a_file_with_no_link_to_its_main_part_is_read(make, suffix):
    data = saved(make())
    unlinked = changed(data, lambda name, part: b"<Relationships/>" if name == "_rels/.rels" else part)
    assert read(unlinked, suffix).text == read(data, suffix).text != ""


def test_a_merge_of_the_whole_sheet_costs_nothing():
    data = changed(saved(book()), lambda _, part: part.replace(b"A4:A5", b"A9:XFD1048576"))
    assert "Peru" in read(data, "xlsx").text


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        (b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "DTD"),
        (b"<a>" * 9999, "nested"),
        (b"<a/>", "no document"),
    ],
    ids=["entity", "deep", "other"],
)
def test_a_bad_part_is_refused_with_its_cause(part, cause):
    with pytest.raises(InputError, match=cause):
        read(changed(saved(docx.Document()), lambda name, old: part if name == "word/document.xml" else old))


def test_format_1_skips_the_new_kinds():
    assert [DocumentReaders(1).reader(name) for name in ("a.pptx", "a.xlsx")] == [None, None]


@pytest.mark.parametrize(("make", "suffix"), [(word_table, "docx"), (deck, "pptx"), (book, "xlsx")])
def test_odd_attributes_give_a_sound_document_or_a_clear_error(make, suffix):
    data, chance, good = saved(make()), random.Random(1), 0

    def odd(found):
        return (
            chance.choice([b'=""', b'="-1"', b'="99999999"', b'="x"']) if chance.random() < 0.04 else found[0]
        )

    def spoil(name, part):
        if name.startswith("word/styles"):
            return b"<styles/>"
        wanted = re.search(r"(document|slide\d|sheet1|chart\d+|styles)\.xml$", name)
        return re.sub(rb'="\w{1,8}"', odd, part) if wanted else part

    for _ in range(20):
        try:
            document = read(changed(data, spoil), suffix)
        except InputError as error:
            assert f"a.{suffix}" in str(error)
            continue
        good += 1
        runs = [one for block in document.blocks for one in block.runs if one.words]
        assert all(document.text[one.start : one.end] == one.words for one in runs)
    assert good
