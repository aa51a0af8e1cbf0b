import pytest

from goldspan.core.model.errors import InputError
from tests.core.documents.readers.shown import FILLER, cells, holds, read, shown

QUOTE = "The cap is 140 EUR."


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("A *bold* and _slanted_ *_both_* `a*b*`.", "A bold and slanted both a*b*."),
        ("2*3*4, snake_case_name, C++ and C++, 10^2^", "2*3*4, snake_case_name, C++ and C++, 10^2^"),
        ("其**生命周期**（_lifetime_）", "其生命周期（lifetime）"),
        ("https://a.example/x_y_[The\nrules^], link:b.html[this] and <<c,that>>", "The rules, this and that"),
        (":site: https://a.example\n\nSee {site}/b[the portal].", "See the portal."),
        (
            ":n: 140\n:cap: {n} \\\n  EUR\n\n{cap} {unknown} \\{cap} `+{cap}+`",
            "140 EUR {unknown} {cap} {cap}",
        ),
        (":n: 1\n:n!:\n\n{n}", "{n}"),
        ("++*++one +_a_+ pass:[_b_] &amp; Acme(R) (C) c", "*one _a_ _b_ & Acme® (C) c"),
        ("[.line-through]#120# 140", "140"),
        ("// hidden\n////\nhidden\n////\nSeen +\n// hidden\nhere", "Seen here"),
        (":eu:\nifdef::eu[]\nOne\nendif::[]\nifndef::eu[]\nTwo\nendif::[]\nifdef::us,eu[Three]", "One Three"),
        ("++++\n<p>A &amp; B</p>\n++++", "A & B"),
    ],
)
def test_inline_markup_shows_its_words(written, words):
    assert shown("adoc", written) == [("paragraph", 0, words)]


def test_blocks():
    text = (
        "= Travel\n\n[[id]]\n== Hotels\n\nMeals\n~~~~~\n\n"
        ". one\nmore\n** [x] two\n+\nattached\n\nNOTE: Care.\n\n"
        "[WARNING]\n====\nMore care.\n====\n\n.Title\n[source,c]\n----\n== *a*\n----\n\nCPU:: brain\n"
    )
    assert shown("asciidoc", text) == [
        ("heading", 1, "Travel"),
        ("heading", 2, "Hotels"),
        ("heading", 3, "Meals"),
        ("item", 1, "one more"),
        ("item", 2, "☒ two"),
        ("paragraph", 2, "attached"),
        ("note", 0, "NOTE: Care."),
        ("note", 0, "More care."),
        ("caption", 0, "Title"),
        ("code", 0, "== *a*"),
        ("item", 1, "CPU"),
        ("item", 2, "brain"),
    ]


def test_the_header_sets_attributes_after_its_authors_and_revision():
    header = "= Travel\nFinance <f@example.com>\nv2.1, 2025-01-02\n// remark\n:cap: 140\n:status: draft\n\n"
    document = read("adoc", header + "{doctitle} {revnumber} by {author}: {cap}.\n\n:state: late")
    assert (document.blocks[-1].words, document.status) == ("Travel 2.1 by Finance: 140.", ("status: draft",))


def test_a_footnote_is_cited_in_its_sentence_and_seen_after_it():
    text = "The cap is 140footnote:[Without tax.] EUR.\n\nOld."
    assert shown("adoc", text)[::2] == [("paragraph", 0, QUOTE), ("footnote", 0, "Without tax.")]
    assert not holds("adoc", text, QUOTE, "140", "150")
    assert holds("adoc", f"{text} {FILLER} End.", QUOTE, "End.", "Other words.")
    assert holds("adoc", text, "Without tax.", "Old.", "New.")


@pytest.mark.parametrize(
    "table",
    [
        "|===\n|City |Cap\n\n|Bonn\n|140\n|===",
        '[cols="2*"]\n|===\n|City\n^|Cap\n|Bonn s|140\n|===',
        ",===\nCity,Cap\nBonn,140\n,===",
    ],
)
def test_every_form_of_table_gives_the_same_cells(table):
    assert cells("adoc", table) == cells("csv", "City,Cap\nBonn,140")


def test_merged_cells():
    assert cells("adoc", "|===\n2+|Caps\n.2+|Bonn |a \\| b\n|- 5\n|===") == [
        (0, 0, 1, 2, "Caps"),
        (1, 0, 2, 1, "Bonn"),
        (1, 1, 1, 1, "a | b"),
        (2, 1, 1, 1, "- 5"),
    ]


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (f"= Travel\n\n== Germany\n\n{FILLER}\n\n{QUOTE}", "Germany", "Austria"),
        (f":cap: 140 EUR\n\n{FILLER}\n\nThe cap is {{cap}}.", "140", "150"),
        (f":land: Chad\n\n== {{land}}\n\n{FILLER}\n\n{QUOTE}", "Chad", "Peru"),
        (f"= Travel\n:status: approved\n\n{FILLER}\n\n{QUOTE}", "approved", "draft"),
        (f"== Travel\n\nHOLE\n\n{FILLER}\n\n{QUOTE}", "HOLE", "WARNING: Deprecated."),
        (f":eu:\n\n{FILLER}\n\nifdef::eu[]\n{QUOTE}\nendif::[]", ":eu:\n", ":us:\n"),
        (f"Germany::\n{FILLER}\n+\n{QUOTE}", "Germany", "Austria"),
        (f"Intro.\n\n{QUOTE}", QUOTE, f"// {QUOTE}"),
        (f"Intro.\n\n{QUOTE}", QUOTE, f"[.line-through]#{QUOTE}#"),
        (f"{QUOTE}\n\n----\na = b - c\n----", "b - c", "b + c"),
        (f":v: 1\n\n{FILLER}\n\n{QUOTE}\n\n[subs=attributes+]\n----\nrun {{v}}\n----", ":v: 1", ":v: 2"),
        (f"{QUOTE}\n\ninclude::staff.adoc[]", "staff", "board"),
    ],
)
def test_a_change_of_meaning_shows(text, old, new):
    assert not holds("adoc", text, QUOTE, old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [("140 EUR", "*140\nEUR*"), ("== Travel", "[[id]]\n== Travel"), ("old", "new"), ("140 EUR", "{cap}")],
)
def test_a_change_of_form_does_not(old, new):
    text = f":cap: 140&#32;EUR\n\n== Travel\n\nIntro.\n\n// old\n{QUOTE}"
    assert holds("adoc", text, QUOTE, old, new)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("".join("=" * n + "\n" for n in range(4, 100)), "nested more than 64"),
        (":a: x\n" + ":a: {a}{a}\n" * 40, "longer than"),
    ],
)
def test_limits(text, cause):
    with pytest.raises(InputError, match=cause):
        read("adoc", text)
