import random

import fpdf
import pytest

from tests.core.documents.readers.pdf.pdf_files import PROSE, Handbook, drawn, lines, read, said, stroke, text

SLANTED = ".7 .7 -.7 .7"


def test_a_sentence_runs_on_past_the_footer_and_the_header():
    pages = [
        text("Example Ltd travel policy", y=810) + text(words, y=y) + text(f"Page {number} of 2", 280, 40)
        for number, y, words in [
            (1, 80, "A taxi is paid only when"),
            (2, 760, "the ride starts after 22:00."),
        ]
    ]
    document = read(drawn(*pages))
    assert document.text == "A taxi is paid only when the ride starts after 22:00.\n"
    assert document.furniture == ("Example Ltd travel policy", "Page 1 of 2", "Page 2 of 2")


@pytest.mark.parametrize("align", ["L", "J"])
@pytest.mark.parametrize("seed", range(4))
def test_paragraphs_come_back_wherever_lines_and_pages_break(seed, align):
    chance, words = random.Random(seed), PROSE.lower().replace(".", "").replace(",", "").split()
    paragraphs = [f"Rule {' '.join(chance.choices(words, k=chance.randint(5, 90)))}." for _ in range(25)]
    document = read(Handbook().paragraphs(*paragraphs, align=align).data())
    assert " ".join(block.words for block in document.blocks) == " ".join(paragraphs)
    # Only a full line that ends both a sentence and a page leaves the paragraph's end in doubt.
    assert len(set(paragraphs) - {block.words for block in document.blocks}) <= 2


def test_what_only_looks_like_furniture_stays():
    steps = [text(f"Step {n}", y=780, size=18) + text(f"Pay {7 * n} EUR.", y=740) for n in (1, 2, 3)]
    assert [one for one in said(*steps) if one.startswith("Pay")] == [f"Pay {n} EUR." for n in (7, 14, 21)]
    assert "Step 2" in read(drawn(*steps)).text
    assert said(text("The cap in EUR is:") + text("140", y=60)) == ["The cap in EUR is:", "140"]
    assert "Sign here." in read(drawn(*[text("Sign here.", y=780)] * 2)).text


def test_a_header_that_the_file_tags_is_furniture_on_a_single_page():
    assert said(f"/Artifact BMC {text('Example Ltd', y=810)} EMC " + text("The cap is 9.")) == [
        "The cap is 9."
    ]


def test_hyphens_at_line_ends_follow_the_spelling_of_the_document():
    page = lines(
        "The reimbursement is non-taxable. Any reim-",
        "bursement for the staff is paid and is non-",
        "taxable.",
    )
    assert said(page) == [
        "The reimbursement is non-taxable. Any reimbursement for the staff is paid and is non-taxable."
    ]
    assert said(lines("Staff must re-", "sign.")) == ["Staff must re-\nsign."]


def test_chinese_lines_are_joined_without_a_space_and_an_indent_opens_a_paragraph():
    page = text("员工出差应当事先提交申请，住宿", 92, font="han") + lines(
        "费每晚不得超过五百元，超出部分由员", "工承担。", y=685, pitch=15, font="han"
    )
    page += text("逾期不予报销。", 92, 655, font="han")
    assert said(page) == [
        "员工出差应当事先提交申请，住宿费每晚不得超过五百元，超出部分由员工承担。",
        "逾期不予报销。",
    ]


def test_a_wrapped_line_that_starts_with_a_number_is_no_list():
    assert said(lines("The cap for one night is given in section", "3. It holds for all staff.")) == [
        "The cap for one night is given in section 3. It holds for all staff."
    ]


def test_lists_keep_their_depth_and_markers():
    items = [("1.", 72, "Hotels"), ("•", 92, "in Paris"), ("•", 92, "in Rome"), ("2.", 72, "Taxis")]
    page = text("These are paid:", y=720) + "".join(
        text(marker, x, 700 - 12 * n) + text(words, x + 20, 700 - 12 * n)
        for n, (marker, x, words) in enumerate(items)
    )
    assert read(drawn(page)).text == "These are paid:\n\n1. Hotels\n  - in Paris\n  - in Rome\n2. Taxis\n"


def test_headings_rank_by_the_size_of_their_font():
    page = text("Travel", y=760, size=20) + text("Hotels", y=730, size=14) + text(PROSE[:72] + ".")
    assert [(b.kind, b.level) for b in read(drawn(page)).blocks] == [
        ("heading", 1),
        ("heading", 2),
        ("paragraph", 0),
    ]


def test_the_outline_names_headings_that_look_like_any_text():
    pdf = Handbook()
    for level, title in enumerate(["Travel", "Hotels"]):
        pdf.start_section(title, level)
        pdf.paragraphs(title, PROSE)
    assert read(pdf.data()).text == f"# Travel\n\n{PROSE}\n\n## Hotels\n\n{PROSE}\n"


@pytest.mark.parametrize("count", [2, 3])
def test_columns_are_read_one_after_the_other(count):
    pdf = fpdf.FPDF(format=(210, 90))
    pdf.set_font("Helvetica", size=10)
    pdf.add_page()
    with pdf.text_columns(ncols=count, gutter=8, text_align="J") as columns:
        columns.write(" ".join([PROSE] * 9))
    assert " ".join(block.words for block in read(bytes(pdf.output())).blocks) == " ".join([PROSE] * 9)


def test_code_keeps_its_lines_and_indents():
    page = text(PROSE[:72] + ":") + text("if cap:", y=670, font="code") + text("pay(1)", 96, 658, font="code")
    assert read(drawn(page)).blocks[-1].words == "if cap:\n    pay(1)"


def test_a_footnote_leaves_the_sentence_that_it_interrupts():
    first = text("Taxis are paid") + text("1", 135, 704, 6) + text("only when", 142)
    first += text("1", y=83, size=5) + text("Up to 40 EUR.", 77, 80, 8)
    document = read(drawn(first, text("the ride starts late.")))
    assert document.text == "Taxis are paid[^1] only when the ride starts late.\n\n[^1]: Up to 40 EUR.\n"


def test_signs_that_are_drawn_later_stand_where_they_are_seen():
    page = text("Pay") + text("5 now", 97.2) + text("Thanks.", y=660) + text("$", 91.6, font="bold")
    assert said(page) == ["Pay $5 now", "Thanks."]


def test_a_raised_number_is_no_further_digit():
    assert said(text("10") + text("2", 83.2, 704, 6)) == ["10^2"]


def test_words_that_are_printed_twice_stand_once():
    page = text("Annual report ") + text("Annual report for 2025.", 72.3) + text("All 1100 fall.", y=670)
    assert said(page) == ["Annual report for 2025.", "All 1100 fall."]


def test_struck_and_invisible_words_are_not_said_but_underlined_ones_are():
    page = text("The cap is 120 140 EUR.") + text("Hidden.", y=650, mode=3) + stroke(72, 698.5, 110, 698.5)
    by_note = "/Subtype/StrikeOut/Rect[120 698 137 708]/QuadPoints[120 708 137 708 120 698 137 698]"
    for data in drawn(page + stroke(120, 703, 137, 703)), drawn(page, annotations=[by_note]):
        assert read(data).text == "The cap is ~~120~~ 140 EUR.\n"
    assert said(text("Found by OCR.", mode=3)) == ["Found by OCR."]


def test_a_page_that_is_drawn_on_its_side_reads_the_same():
    page = text("A taxi is paid only", 100, 72, turn="0 1 -1 0") + text("at night.", 112, 72, turn="0 1 -1 0")
    assert said(page) == ["A taxi is paid only at night."]


def test_a_stamp_is_furniture_unless_it_withdraws_the_document():
    page = text(PROSE[:72] + ".")
    document = read(drawn(page + text("CONFIDENTIAL", 100, 600, 50, turn=SLANTED)))
    assert (document.text, document.furniture) == (PROSE[:72] + ".\n", ("CONFIDENTIAL",))
    assert document.status == ()
    assert read(drawn(page + text("SUPERSEDED", 100, 600, 50, turn=SLANTED))).status == ("stamp: SUPERSEDED",)
    assert read(drawn(page + ".8 g " + text("作废", 100, 400, 60, "han"))).status == ("stamp: 作废",)
    rubber = "/Subtype/Stamp/Name/NotApproved/Rect[0 0 99 99]"
    assert read(drawn(page, annotations=[rubber])).status == ("stamp: Not Approved",)
    header = text("Withdrawn", y=810)
    assert read(drawn(header + page, header + text("More."))).status == ("stamp: Withdrawn",)


def test_the_values_of_a_form_stand_beside_their_labels():
    page = text("Nightly limit in EUR:") + text("Breakfast is included", 90, 660) + text("Class", y=620)
    fields = [
        "/Subtype/Widget/FT/Tx/T(limit)/V(140)/Rect[200 690 300 712]",
        "/Subtype/Widget/FT/Btn/T(meal)/V/Yes/AS/Yes/AP<</N<</Yes 4 0 R>>>>/Rect[72 658 84 670]",
        "/Subtype/Widget/FT/Ch/Ff 131072/T(class)/V(2)/Opt[[(1)(First)][(2)(Second)]]/Rect[200 615 300 632]",
    ]
    assert said(page, annotations=fields) == [
        "Nightly limit in EUR: 140",
        "☑ Breakfast is included",
        "Class Second",
    ]
