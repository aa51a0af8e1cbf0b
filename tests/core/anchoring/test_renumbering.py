import pytest

from goldspan.core.anchoring.changes import compare
from goldspan.core.anchoring.renumbering import as_cited_by
from goldspan.core.model.item import Item
from tests.core.anchoring.documents import anchor
from tests.core.anchoring.test_leanings import judged, sides

ENGLISH = """# [3→4]. Fees

[3→4].1 The fee is 12 EUR, subject to section [5→6].2. Pay as section [5→6].1 says.

[3→4].2 Tax is extra.

# [5→6]. Payment

[5→6].1 Pay by card.

[5→6].2 Notwithstanding section [3→4].1, interns pay nothing under section [5→6].1.
"""
CHINESE = """# 第[八→九]条

依照本办法第[十→十一]条第一款，费用为十二元。

# 第[十→十一]条

实习生不适用第[八→九]条。
"""


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
@pytest.mark.parametrize(
    ("text", "quote"),
    [
        (ENGLISH, "The fee is 12 EUR"),
        (ENGLISH, "The fee is 12 EUR, subject to section 5.2."),
        (
            ENGLISH.replace("section [5→6]", "section 5").replace("section [3→4]", "section 3"),
            "The fee is 12 EUR",
        ),
        (CHINESE, "依照本办法第十条第一款，费用为十二元。"),
        ("# 第[八→九]条\n\n依照本办法第[二十→二十一]条，费用为十二元。", "费用为十二元。"),
        ("## Article [8→9]\n\nThe fee is 12 EUR.", "The fee is 12 EUR."),
        ("# [3→4] Fees\n\nThe fee is 12 EUR.\n\n# [4→5] Tax\n\nNone.", "The fee is 12 EUR."),
    ],
)
def test_renumbering_needs_nobody(text, quote, name):
    found = judged(text.replace("## ", "") if name == "a.txt" else text, quote, name)
    assert found.holds, found.reason
    assert found.span.words == quote


def test_renumbering_passes_in_a_renamed_file():
    old, new = sides(ENGLISH)
    assert anchor(
        old, {"b.md": new["a.md"]}, "The fee is 12 EUR, subject to section 5.2.", doc_id="a.md"
    ).holds


def test_citing_another_clause_is_an_edit():
    text = "The fee is 12 EUR under section [1→2].\n\n# 1. Staff\n\nAll.\n\n# 2. Interns\n\nSome."
    found = judged(text, "The fee is 12 EUR under section 1.")
    assert (found.verdict, found.change.facts) == ("edited", ())
    assert "cites another clause" in found.reason


def test_renumbering_hides_no_change_in_the_cited_clause():
    found = judged(ENGLISH.replace("by card", "by [card→cheque]"), "Pay as section 5.1 says.")
    assert not found.holds


@pytest.mark.parametrize(
    ("text", "question", "answer", "holds"),
    [
        (ENGLISH, "What is the fee?", "12 EUR, for 3 people or 4.", True),
        (ENGLISH, "What does section 9 of the Act allow?", "12 EUR", True),
        (ENGLISH, "What does section 3 charge?", "12 EUR", False),
        (ENGLISH, "What does 3.1 charge?", "12 EUR", False),
        (ENGLISH, "What is the fee?", "12 EUR, by clause 3.1(a).", False),
        (ENGLISH, "What is the fee?", "12 EUR, subject to section 5.2.", False),
        (CHINESE, "费用是多少？", "八元加四元。", True),
        (CHINESE, "第8条规定的费用是多少？", "十二元。", False),
        (CHINESE, "费用是多少？", "根据《差旅办法》第八条，十二元。", False),
    ],
)
def test_an_item_that_cites_the_number_goes_to_review(text, question, answer, holds):
    found = judged(text, "The fee is 12 EUR" if text is ENGLISH else "费用为十二元。")
    found = as_cited_by(Item(id="a", question=question, ground_truth_answer=answer), found)
    assert found.holds is holds
    assert "including a number" not in found.reason


@pytest.mark.parametrize(
    ("old", "new", "facts"),
    [
        ("See sections 4.2 and 4.3.", "See sections 5.2 and 5.3.", ()),
        ("依照第八条第二款办理", "依照第十条第三款办理", ()),
        ("Policy > 3. Hotels\nText", "Policy > 4. Hotels\nText", ()),
        ("办法 > 第八条\n正文", "办法 > 第九条\n正文", ()),
        ("Under section 4, 30 days.", "Under section 5, 60 days.", ("number",)),
        (
            "The minimum age is\n18. Others are refused.",
            "The minimum age is\n21. Others are refused.",
            ("number",),
        ),
        ("2.5 GB are free", "3.5 GB are free", ("number",)),
    ],
)
def test_the_number_of_a_clause_is_no_fact(old, new, facts):
    assert compare(old, new).facts == facts


def test_a_link_to_a_renumbered_section_needs_nobody():
    old, new = (f"Pay as [section {n}](#{n}-payment) says.\n\n# {n}. Payment\n\nBy card." for n in "45")
    assert anchor(old, new, "Pay as [section 4](#4-payment) says.").holds


def test_numbers_that_count_things_stay_in_their_headings():
    text = "# [2→3] Rooms\n\nThe fee is 12 EUR.\n\n# [3→4] Rooms\n\nMore."
    assert not judged(text, "The fee is 12 EUR.").holds
