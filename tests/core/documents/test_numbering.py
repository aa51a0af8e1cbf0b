import pytest

from goldspan.core.documents.model import TYPED_LEVEL
from goldspan.core.documents.readers import read_document
from goldspan.core.documents.source import DocumentFile


def shape(text, name="a.txt"):
    """A line for each block: `#` for each level of a typed heading, `-` of an item and `>` of other text."""
    lines = []
    for block in read_document(DocumentFile(name, text.encode())).blocks:
        depth = block.level - TYPED_LEVEL + 1 if block.level >= TYPED_LEVEL else block.level
        sign = {"heading": "#", "item": "-"}.get(block.kind, ">") * depth
        lines.append(" ".join(f"{sign} {f'[{block.marker}]' * bool(block.marker)} {block.words}".split()))
    return lines


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "marker",
    [
        "3. ",
        "3.2 ",
        "3.2.1. ",
        "3) ",
        "IV. ",
        "Article 3 ",
        "Section 5: ",
        "§ 12 ",
        "CHAPTER II — ",
        "Annex B: ",
    ],
)
def test_english_numbers(marker, gap):
    assert shape(f"{marker}Germany{gap}The cap is low.") == [
        f"# [{marker.strip()}] Germany",
        "The cap is low.",
    ]


@pytest.mark.parametrize(
    "marker", ["一、", "（一）", "(十二)", "①", "1、", "１．", "第八條\u3000", "第一百零二条 ", "第3章 "]
)
def test_chinese_numbers(marker):
    assert shape(f"{marker}北京地区\n上限为六百元。") == [f"# [{marker.strip()}] 北京地区", "上限为六百元。"]


@pytest.mark.parametrize(
    "text",
    [
        "Drivers must be at least\n18. Younger staff take the train.",
        "You agree (a) to pay;\n(b) to wait; and\n(c) to ask.",
        "It is set out in\nArticle 3. Nothing else applies.",
        "Article 3 applies to all staff.",
        "2.5 GB is the limit.",
        "1.5 万元以下的，由经理批准。",
        "A. Smith signs each claim.",
        "第三条规定的费用不予报销。",
        "三、四线城市的上限为三百元。",
        "The range is 5\n- 10 days.",
    ],
)
def test_a_number_that_is_part_of_a_sentence_stays_there(text):
    assert shape(text) == [" ".join(text.split())]


@pytest.mark.parametrize(
    "line",
    [
        "**Deprecated**",
        "No longer valid",
        "本节已废止",
        "**Note**",
        "Effective date: 1 May 2026",
        "Table 2 Caps",
    ],
)
def test_notices_dates_and_captions_are_no_headings(line):
    assert shape(f"{line}\n\nThe cap is low.", "a.md")[0] == line.strip("*")


def test_a_capitalised_title_may_end_in_a_full_stop():
    assert shape("3.1 Term and Termination.\n\nIt runs a year.")[0] == "# [3.1] Term and Termination."


def test_styles_nest_in_the_order_in_which_they_appear():
    text = "差旅办法\n\n一、住宿\n（一）北京\n不报销：\n1.洗衣；\n2.小费：\n①门童；\n②司机。\n"
    text += "（二）上海\n同上。\n二、交通\n坐火车。"
    assert shape(text) == [
        *("# 差旅办法", "## [一、] 住宿", "### [（一）] 北京", "不报销：", "- [1.] 洗衣；", "- [2.] 小费："),
        *("-- [①] 门童；", "-- [②] 司机。", "### [（二）] 上海", "同上。", "## [二、] 交通", "坐火车。"),
    ]


def test_i_is_a_letter_after_h_and_a_numeral_elsewhere():
    assert [line.split()[0] for line in shape("(g) x;\n\n(i) y;\n\n(ii) z;\n\n(h) x;\n\n(i) y.")] == [
        *("-", "--", "--", "-", "-")
    ]


def test_later_paragraphs_belong_to_their_item_and_the_text_after_a_list_does_not():
    assert shape("第一条 甲。\n\n乙。\n\n第二条 丙。\n\n丁。") == [
        "- [第一条] 甲。",
        "> 乙。",
        "- [第二条] 丙。",
        "> 丁。",
    ]
    assert shape("1. Glasses\n2. Braces\n\nAsk first.") == ["- [1.] Glasses", "- [2.] Braces", "Ask first."]


def test_a_lone_title_ends_numbered_sections_only_where_the_numbers_start_again():
    text = "Go.\n\n**Staff**\n\n1. Hotels\n\nA.\n\n**Tips**\n\nB.\n\n"
    text += "2. Meals\n\nC.\n\n**Board**\n\n1. Cars\n\nD."
    headings = [line for line in shape(text.replace(". ", "、"), "a.md") if line.startswith("#")]
    assert headings == [
        "# Staff",
        "## [1、] Hotels",
        "### Tips",
        "## [2、] Meals",
        "# Board",
        "## [1、] Cars",
    ]


def test_a_marked_heading_keeps_its_number_apart_unless_that_is_all_it_says():
    text = "# 3.2 Lodging\n\n# Part B\n\n# 2026 rates\n\n# 2.5 GB plan"
    assert shape(text, "a.md") == ["# [3.2] Lodging", "# Part B", "# 2026 rates", "# 2.5 GB plan"]
