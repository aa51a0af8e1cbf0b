import pytest
from fpdf.table import TableSpan

from tests.core.documents.readers.pdf.pdf_files import PROSE, Handbook, drawn, lines, read, rows, text

CAPS = [("City", "Grade", "Cap"), ("Paris", "A", "140"), ("Rome", "B", "120"), ("Oslo", "A", "160")]


def cells(data):
    found = {}
    for block in read(data).blocks:
        if block.cell:
            found.setdefault((block.cell.table, block.cell.row), []).append(block.words)
    return [tuple(row) for row in found.values()]


def test_a_table_is_the_same_in_whichever_order_it_is_drawn():
    by_column = "".join(
        lines(*column, x=x, pitch=14)
        for x, column in zip((72, 220, 320), zip(*CAPS, strict=True), strict=True)
    )
    assert cells(drawn(rows(*CAPS))) == cells(drawn(by_column)) == CAPS


@pytest.mark.parametrize("borders", ["ALL", "NONE", "HORIZONTAL_LINES"])
@pytest.mark.parametrize("repeat", [0, 1])
def test_a_table_with_wrapped_cells_runs_across_pages_under_one_header(borders, repeat):
    table = [
        ("Item", "Rule", "Cap"),
        *((f"Item {n}", PROSE[: 19 + 29 * (n % 3)].strip(), f"{7 * n}") for n in range(30)),
    ]
    pdf = Handbook().paragraphs("The caps are:")
    with pdf.table(
        table, borders_layout=borders, repeat_headings=repeat, line_height=12, padding=4, text_align="L"
    ):
        pass
    pdf.ln(12)
    data = pdf.paragraphs(PROSE).data()
    assert cells(data) == table
    assert read(data).blocks[-1].words == PROSE


def test_drawn_borders_show_merged_cells():
    table = [
        ("Region", "City", "Cap"),
        ("Europe", "Paris", "140"),
        (TableSpan.ROW, "Rome", "120"),
        ("Asia", "Tokyo", "90"),
    ]
    pdf = Handbook()
    with pdf.table(table, text_align="L", padding=3):
        pass
    spans = {block.words: block.cell.rows for block in read(pdf.data()).blocks}
    assert (spans["Europe"], spans["Asia"], len(spans)) == (2, 1, 11)


def test_a_row_that_a_page_break_cuts_is_one_row():
    first = rows(("Item", "Rule"), ("Taxi", "Paid only when the"), y=120)
    second = rows(("Item", "Rule"), ("", "ride is late."), ("Rail", "Always paid."), y=760)
    assert cells(drawn(first, second))[1:] == [
        ("Taxi", "Paid only when the ride is late."),
        ("Rail", "Always paid."),
    ]


def test_two_tables_with_the_same_columns_keep_their_own_headers():
    page = rows(*CAPS, ("For managers",), ("City", "Grade", "Weekly cap"), *CAPS[1:])
    assert [
        block.words for block in read(drawn(page)).blocks if block.cell and block.cell[1:3] == (0, 2)
    ] == [
        "Cap",
        "Weekly cap",
    ]


def test_a_lone_name_spans_its_row_as_the_name_of_a_group():
    document = read(drawn(rows(*CAPS[:2], ("Winter",), *CAPS[2:])))
    assert [block.words for block in document.blocks if block.cell.columns == 3] == ["Winter"]


def test_numbered_clauses_and_labelled_values_are_no_table():
    assert not cells(drawn(rows(("1.1", "Hotels are paid."), ("1.2", "Taxis are not."), columns=(72, 110))))
    assert not cells(drawn(rows(("Owner:", "Finance"), ("Cap:", "140 EUR")) + text("End.", y=600)))


def test_figures_that_are_not_lined_up_still_have_their_header():
    typed = ["Country Cap in EUR", "France 120", "United Kingdom 150", "Germany 140"]
    assert cells(drawn(lines(*typed))) == [(line,) for line in typed]
