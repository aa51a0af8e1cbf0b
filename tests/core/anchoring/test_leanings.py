"""Edits to what a quote leans on. `[old→new]` is the edit, and `|FAR|` keeps it out of reach."""

import re

import pytest

from tests.core.anchoring.documents import InFormat1, anchor, anchors

FAR = "\n\n" + "Keep every receipt, and hand all of them in before the month is over. " * 4 + "\n\n"
LONG = " ".join(f"Town {name} is in the zone." for name in "ABCDEFGHIJKLMNOPQRSTUVWXYZ")


def sides(text, name="a.md"):
    text = text.replace("|FAR|", FAR)
    return [{name: re.sub(r"\[([^[→]*)→([^]]*)\]", side, text)} for side in (r"\1", r"\2")]


def judged(text, quote, name="a.md"):
    return anchor(*sides(text, name), quote, doc_id=name)


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
@pytest.mark.parametrize(
    "definition",
    [
        '"Business Day" means Monday to [Friday→Saturday].',
        "A “Business Day” is Monday to [Friday→Saturday].",
        "In this policy, business day means Monday to [Friday→Saturday].",
        '"Business Day" means a weekday.[→ It includes Saturday.]',
        '"Business Day" means:\n\n(a) Monday;\n\n(b) [Friday→Saturday].',
        'We work from Monday to [Friday→Saturday] (each a "Business Day").',
        "# Definitions\n\nBusiness day: Monday to [Friday→Saturday].",
        "# Glossary\n\n## Business day\n\nMonday to [Friday→Saturday].",
        "| Term | Meaning |\n|---|---|\n| Business day | Monday to [Friday→Saturday] |",
        '[→"Business Day" means any day up to Saturday.]',
    ],
)
def test_a_changed_definition_is_shown(definition, name):
    text = f"# Terms\n\n{definition}\n\n# Claims\n\nWe pay within five business days."
    found = judged(text, "five business days", name)
    assert found.verdict == "context_changed"
    assert "Saturday" in found.reason


@pytest.mark.parametrize(
    "definition",
    [
        "本办法所称工作日，是指周一至[周五→周六]。",
        "“工作日”指周一至[周五→周六]。",
        "工作日：指周一至[周五→周六]。",
        "周一至[周五→周六]（以下简称“工作日”）办公。",
        "## 释义\n\n工作日：周一至[周五→周六]。",
    ],
)
def test_a_changed_chinese_definition_is_shown(definition):
    found = judged(f"# 总则\n\n{definition}\n\n# 报销\n\n五个工作日内付款。", "五个工作日内付款。")
    assert (found.verdict, "周六" in found.reason) == ("context_changed", True)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("The fee is 12 EUR.[^a]|FAR|[^a]: Only for [staff→interns].", "its footnote changed"),
        ("The fee is 12 EUR.NEW|FAR|[^a]: Only for interns.", "a new footnote"),
        ("| Fee[^a] |\n|---|\n| The fee is 12 EUR |\n\n[^a]: For [staff→interns].", "its footnote"),
        ("# Fees[^a]|FAR|The fee is 12 EUR.\n\n[^a]: For [staff→interns].", "its footnote"),
        ("The fee is 12 EUR; see section 4.2.\n\n# 4.2 Who\n\nOnly [staff→interns].", "(section 4.2)"),
        (
            "The fee is 12 EUR (sections 1 and 2).\n\n# 1. A\n\nAll.\n\n# 2. B\n\n[Staff→interns].",
            "section 2",
        ),
        ("The fee is 12 EUR under Section D.2.\n\n# D. A\n\n1. All.\n2. [Staff→interns].\n\n# E. B", "D.2"),
        (
            f"The fee is 12 EUR; see Article 4.\n\n# Article 4\n\n{LONG} Not [staff→interns].",
            "“Not interns.”",
        ),
        ("Subject to clause 4:\n\n- The fee is 12 EUR\n\n# 4. Who\n\n[Staff→interns].", "clause 4"),
        ('The fee is 12 EUR; see "Who pays".\n\n# Who pays\n\n[Staff→interns].', "Who pays"),
        ("第一条 依照第二条，The fee is 12 EUR。|FAR|第二条 限于[staff→interns]。", "第二条"),
        ("# 第一条\n\n限于[staff→interns]。\n\n# 第二条\n\n依照前条，The fee is 12 EUR。", "前条"),
        (
            "# 3. Fees\n\nThe fee is 12 EUR.\n\n# 9. X\n\n[→Notwithstanding section 3, interns pay.]",
            "a new clause cites its own",
        ),
        (
            "# 第三条\n\nThe fee is 12 EUR。\n\n# 第九条\n\n其他。[→第三条不适用于interns。]",
            "a new clause cites",
        ),
        (
            "# 2. A\n\nAll.\n\n# 3. B\n\nThe fee is 12 EUR.\n\n# 9. C\n\nDespite section [2→3], interns go.",
            "a new clause cites its own",
        ),
        (
            "The fee is 12 EUR; see section 2.\n\n# 1. A\n\n[→# 2. New\n\ninterns\n\n]# [2→3]. B\n\nStaff.",
            "(section 2) changed",
        ),
    ],
)
def test_footnotes_and_clauses_are_followed(text, shown):
    old, new = sides(text)
    old, new = {"a.md": old["a.md"].replace("NEW", "")}, {"a.md": new["a.md"].replace("NEW", "[^a]")}
    found = anchor(old, new, "The fee is 12 EUR", doc_id="a.md")
    assert found.verdict == "context_changed"
    assert shown in found.reason
    assert "interns" in found.reason


@pytest.mark.parametrize(
    "text",
    [
        '"Tax" means [VAT→duty].\n\n# Fees\n\nThe fee is 12 EUR.',
        '"Fee" means a charge. We send bills in [May→June].\n\n# Fees\n\nThe fee is 12 EUR.',
        '"Fee" means a [charge→price]. Pay the Fee.\n\n# Fees\n\nThe fee is 12 EUR.',
        '["Fee" means a charge.→**“Fee”** means\na charge.]\n\n# Fees\n\nThe fee is 12 EUR.',
        "The fee is 12 EUR under section 4 of the Tax Act.\n\n# 4. Who\n\n[Staff→Interns].",
        "依照《税法》第四条，The fee is 12 EUR。\n\n# 第四条\n\n[甲→乙]。",
        "# 3. Fees\n\nThe fee is 12 EUR.\n\n# 9. More\n\nAll.[→ For fees, see section 3.]",
        "# Fees\n\n[→## Overview\n\n]The fee is 12 EUR.",
    ],
)
def test_other_distant_edits_need_nobody(text):
    assert judged(text, "The fee is 12 EUR").holds


@pytest.mark.parametrize("padding", range(12))
def test_typography_cannot_move_the_reach_of_a_short_name(padding):
    named = f"the club['→’]s [-→—] and the town['→’]s {'x' * padding} rooms, halls and courts" * 2
    assert judged(f'We let {named} (the "Site").\n\n# Fees\n\nThe Site costs 12 EUR.', "costs 12 EUR").holds


@pytest.mark.parametrize(
    ("definition", "use", "holds"),
    [
        ("[pens, ink and other→paper and similar] goods", "Supplies or other property", True),
        ("[pens, ink and other→paper and similar] goods", "Supplies", False),
        (
            "[pens, ink and other→paper and similar] goods",
            "Supplies or other goods, if Supplies run out",
            False,
        ),
        ("pens [and other goods→only]", "Supplies or other property", False),
        ("pens[→ and desks]", "Supplies or other property", False),
        ("pens and other goods under [20→50] EUR", "Supplies or other property", False),
        ("pens and other goods[→, but not ink]", "Supplies or other property", False),
    ],
)
def test_examples_may_be_reworded_for_a_quote_that_only_gives_an_example(definition, use, holds):
    assert (
        judged(f'"Supplies" means {definition}.\n\n# Loss\n\nWe replace {use}.', "We replace").holds == holds
    )


@pytest.mark.parametrize(
    ("citing", "holds"),
    [
        ("Sections [→1, ]3 and 4 do not apply to interns.", True),
        ("本办法第三条[、第四条→]不适用于实习生。", True),
        ("Sections 1 and [3→4] do not apply to interns.", False),
        ("Sections [→1, ]3 and 4 do not apply to [interns→guests].", False),
        ("Notwithstanding section [3→4], section [4→3] applies.", False),
    ],
)
def test_other_members_of_a_list_of_clauses_do_not_matter(citing, holds):
    text = f"# 1. A\n\nAll.\n\n# 3. Fees\n\nThe fee is 12 EUR.\n\n# 4. B\n\nSome.\n\n# 9. C\n\n{citing}"
    assert judged(text, "The fee is 12 EUR").holds == holds


def test_renumbered_footnotes_need_nobody():
    old, new = (f"The fee is 12 EUR.[^{mark}]\n\n[^{mark}]: Only for staff." for mark in "12")
    assert anchor(old, new, "The fee is 12 EUR.").holds


def test_a_near_change_does_not_hide_a_distant_one():
    text = '"Fee" means the [net→gross] price.\n\n# [Acme→Zeta]\n\nThe fee is 12 EUR.'
    found = judged(text, "The fee is 12 EUR.")
    assert "a heading above it" in found.reason
    assert "gross" in found.reason
    assert "gross" in found.change.added


def test_a_definition_is_followed_through_a_rename():
    old, new = sides('"Fee" means the [net→gross] price.\n\n# Fees\n\nThe fee is 12 EUR for each booking.')
    found = anchor(old, {"b.md": new["a.md"]}, "The fee is 12 EUR for each booking.", doc_id="a.md")
    assert (found.verdict, found.place.doc_id) == ("context_changed", "b.md")


def test_a_pin_of_format_1_leans_on_nothing():
    old, new = sides('"Fee" means the [net→gross] price.\n\n# Fees\n\nThe fee is 12 EUR.')
    [found] = anchors(old, new, [("a.md", "The fee is 12 EUR.", None)], InFormat1)
    assert found.holds
    assert not found.span.context.leans_on
