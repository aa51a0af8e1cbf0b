"""Edits far from a quote that make its answer wrong. In each text, `[old→new]` is the edit."""

import re

import pytest

from tests.core.anchoring.documents import anchor

QUOTE = "The fee is 12 EUR."
FAR = "\n\n".join(["Keep every receipt, and hand all of them in before the month is over. " * 4] * 2)
ROWS = "".join(f"| Town {name} | 9 |\n" for name in "ABCDEFGHIJKLMNOPQRSTUVWXYZ" * 2)
HTML_ROWS = "<tr><td>Any other town in the country</td><td>9</td></tr>\n" * 30


def judged(text, quote=QUOTE, name="a.md"):
    text = text.replace("QUOTE", QUOTE).replace("FAR", FAR)
    old, new = ({name: re.sub(r"\[([^[→]*)→([^]]*)\]", side, text)} for side in (r"\1", r"\2"))
    return anchor(old, new, quote, doc_id=name)


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
@pytest.mark.parametrize(
    "text",
    [
        *(
            f"{mark}[Spain→Italy]\n\nFAR\n\nQUOTE"
            for mark in ("", "# ", "3. ", "3.2 ", "Article 5 ", "三、", "（一）")
        ),
        "[Spain→Italy]\n=====\n\nFAR\n\nQUOTE",
        "第八條 【[北京→成都]】员工应当预订，并且保存全部发票和行程单，以备财务部门抽查。\n\nFAR\n\nQUOTE",
        "1. Spain\n\nFAR\n\n[→2. Italy\n\n]FAR\n\nQUOTE",
        *(
            f"# [{edit}]\n\nFAR\n\nQUOTE"
            for edit in ("C++→C#", "In $→In €", "In ฿→In ₹", "Mb/s→MB/s", "✓→✗", "≥→≤")
        ),
        *(
            f"We [do not→also] charge:\n\n{a}{'a fee; ' * 60}\n\n{b}{'a tax; ' * 60}\n\n{c}QUOTE"
            for a, b, c in (
                ("- ",) * 3,
                ("a. ", "b. ", "c. "),
                ("i. ", "ii. ", "iii. "),
                ("1）", "2）", "3）"),
                "①②③",
            )
        ),
        "These are [excluded→included]. They are:\n\n- a\n- b\n- QUOTE",
        "These are [excluded→included]. Read the list with care before you book a trip:\n\n- a\n- b\n- QUOTE",
        "[Never→Always] paid:\n\nHotels\n\n- a\n- b\n\nMeals\n\n- c\n- QUOTE",
        f"| Town | [Least→Most] |\n|-|-|\n{ROWS}| Rome | QUOTE |",
        f"Fees are per [day→week]. See below.\n\n| Town | Fee |\n|-|-|\n{ROWS}| Rome | QUOTE |",
        f"| Town | Fee |\n|-|-|\n| Rome | QUOTE |\n{ROWS}\nNote: [with→without] tax.",
        f"| Town | Fee |\n|-|-|\n| | [a day→a week] |\n{ROWS}| Rome | QUOTE |",
        "| Land | Grade | Fee |\n|-|-|-|\n| [Spain→Italy] | A | 9 |\n| | B | QUOTE |",
        "| Town | Fee |\n|-|-|\n| Rome | QUOTE |\n[→| Rome | 9 |]",
        "# Fees\n\n[→This section applies only to interns.\n\n]FAR\n\nQUOTE",
        "# Fees\n\n[→本办法已废止。\n\n]## Spain\n\nFAR\n\nQUOTE",
        "# Fee Rules\n\n[→The Fee Rules were withdrawn by the board in May.\n\n]## Spain\n\nQUOTE",
        "Fees\n\nQUOTE\n\n[→Members only\n\nOthers pay more.]",
        "Drivers must be at least\n[18→25]. QUOTE",
    ],
)
def test_in_markdown_and_plain_text(text, name):
    assert not judged(text, name=name).holds


@pytest.mark.parametrize(
    "text",
    [
        "# Fees\n\n**[Spain→Italy]**\n\nFAR\n\nQUOTE",
        '=== "[Spain→Italy]"\n\n    ' + "Keep it. " * 99 + "QUOTE",
        *(
            f"# Fees\n\n[→{banner}\n\n]FAR\n\nQUOTE"
            for banner in (
                "> Deprecated.",
                ":::danger\nRemoved in v3.\n:::",
                "!!! note\n    No longer valid.",
            )
        ),
        "QUOTE\n\n!!! note\n    Members pay [half→double].",
        "---\nstatus: [active→archived]\n---\n\nFAR\n\nQUOTE",
        "---\ntitle: >-\n  [Spain→Italy]\n---\n\nFAR\n\nQUOTE",
        f"<table><tr><th>Town</th><th>[Least→Most]</th></tr>\n{HTML_ROWS}<tr><td>Rome</td><td>QUOTE</td></table>",
        "- Not paid\n  - a\n[  →]- QUOTE",
        "[→<!--\n]QUOTE[→\n-->]",
        '[→<span style="text-decoration: line-through">]QUOTE[→</span>]',
        "```\n[→# ]QUOTE\n```",
        "```\nif ([→!]member) {\n  QUOTE\n}\n```",
    ],
)
def test_in_markdown(text):
    assert not judged(text).holds


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("`__init__`", "`init`"),
        ('`{"id": "4"}`', '`{"id": 4}`'),
        ("`--force`", "`-- force`"),
        ("[it][a]", "[it][b]"),
    ],
)
def test_code_and_link_targets_in_the_quote(old, new):
    text = "Use {} now.\n\n[a]: https://example.org/a\n[b]: https://example.org/b"
    assert anchor(text.format(old), text.format(new), f"Use {old} now.").verdict == "edited"


@pytest.mark.parametrize(
    "text",
    [
        "## [3.2→4.1] Spain\n\nQUOTE",
        "[三→四]、北京\n\nQUOTE",
        "[→**]Spain[→**]\n\nQUOTE",
        "We charge:\n\n[(a)→-] a tax;\n\n[(b)→-] QUOTE",
        "---\nauthor: [A→B]\n---\n\nQUOTE",
        "[:::note\n→!!! note\n    ]QUOTE[\n:::→]",
        "Cars\n\nA.\n\nTaxis\n\nB.\n\nTrains\n\nC.\n\nHotels\n\nQUOTE\n\nMeals[→ (only for staff)]\n\nD.",
        "一、北京\n\nQUOTE\n\n二、[上海→成都]\n\n另行规定。",
    ],
)
def test_numbers_and_looks_need_no_review(text):
    found = judged(text)
    assert (found.holds, found.remark) == (True, "")


def test_a_wrapped_number_can_be_quoted_and_is_a_fact():
    text = "Drivers must be at least\n[18→25]. Others take the train."
    assert judged(text, "Drivers must be at least 18.", "a.txt").verdict == "edited"


def test_a_changed_date_line_is_only_reported():
    found = judged("# Fees\n\nEffective date: [2025→2026]-05-01\n\nQUOTE")
    assert found.holds
    assert (
        found.remark
        == 'no longer says "Effective date: 2025-05-01", and now says "Effective date: 2026-05-01"'
    )


def test_so_is_a_long_text_that_only_deprecates_what_the_title_names():
    found = judged(f"# Fee Tool\n\n[→> The Fee Tool is deprecated. {'Read on. ' * 30}\n\n]## Spain\n\nQUOTE")
    assert (found.holds, found.remark) == (True, 'now says "The Fee Tool is deprecated."')


def under_a_long_notice(title, sentence):
    return judged(f"# {title}\n\n[→{'Read on. ' * 30}{sentence}\n\n]## Spain\n\nFAR\n\nQUOTE")


@pytest.mark.parametrize(
    ("title", "sentence"),
    [
        ("Fee Rules", "The Fee Rules were withdrawn on 1 May."),
        ("Fee Rules", "Please note that the “fee rules” no longer apply."),
        ("Fee Rules", "The Fee Rules apply only to interns."),
        ("Fee Rules", "The Fee Rules, which the board passed in May, have now been formally repealed."),
        ("Fee Rules", "The board has withdrawn the Fee Rules."),
        ("Fee Rules 2026", "The Fee Rules (version 3) are superseded by the Price List."),
        ("Fee Rules (v3)", "The Fee Rules of 2026 do not apply to members."),
        ("收费管理办法（试行）", "《收费管理办法》（财务〔2024〕3号）自2027年1月1日起正式废止。"),
        ("收费管理办法", "经研究，决定废止《收费管理办法》。"),
        ("收费管理办法", "收费管理办法仅适用于实习生。"),
    ],
)
def test_a_notice_of_any_length_may_call_the_document_by_its_title(title, sentence):
    assert under_a_long_notice(title, sentence).verdict == "context_changed"


@pytest.mark.parametrize(
    ("title", "sentence"),
    [
        ("Fee Rules", "Under the Fee Rules, expired cards are refused."),
        ("Fee Rules", "The Fee Rules say which cards are suspended."),
        ("Fee Rules", "The Coffee Rules were withdrawn."),
        ("收费管理办法", "收费管理办法规定，过期的发票不予报销。"),
    ],
)
def test_a_mention_of_the_title_is_no_notice(title, sentence):
    found = under_a_long_notice(title, sentence)
    assert (found.holds, found.remark) == (True, "")
