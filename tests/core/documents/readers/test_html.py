import random

import pytest

from goldspan.core.documents.readers import read_document
from goldspan.core.documents.source import DocumentFile
from goldspan.core.model.errors import InputError


def read(page, name="page.html"):
    return read_document(DocumentFile(name, page if isinstance(page, bytes) else page.encode()))


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<ul><li>one<li>two</ul><p>a.<p>b.", "- one\n- two\n\na.\n\nb."),
        ("<details><summary>Why?</summary>So.</details><aside>See.</aside>", "Why?\n\nSo.\n\nSee."),
        ("<ol type=a start=2><li>x<li value=27>y<ol type=I><li>z</ol></ol>", "b. x\naa. y\n  I. z"),
        ("<ol reversed><li>x<li>y</ol>", "2. x\n1. y"),
        ("<p>It is <span hidden>120 </span><del>130</del> 140.", "It is ~~130~~ 140."),
        (
            "<style>.a{text-decoration:line-through}.t{display:none}.t.on{display:block}"
            "@media print{p{display:none}}</style><p class=a>Old.<p class=t>No.<p class='t on'>New.",
            "~~Old.~~\n\nNew.",
        ),
        ("<p>10<sup>2</sup> <input type=checkbox checked>done", "10² ☒ done"),
        ("<p><math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "(1)/(2)"),
        ("<h2>Caps<a href='#caps'>¶</a></h2><pre>a\n  b</pre>", "## Caps\n\n```\na\n  b\n```"),
        (
            "<p>Cap<a href='#fn1' id=r1><sup>1</sup></a>.<footer><ol><li id=fn1>Net.<a href='#r1'>↩</a></ol>",
            "Cap[^1].\n\n[^1]: Net.",
        ),
        ("<table><tr><td>Menu.<td><h1>Caps</h1><p>Low.</table>", "Menu.\n\n# Caps\n\nLow."),
        (
            "<table><tr><th>Land<th>City<th>Cap"
            "<tr><td rowspan=2>Germany<td>Berlin<td>140<tr><td>Munich<td>180",
            "| Land | City | Cap |\n| --- | --- | --- |\n| Germany | Berlin | 140 |\n|  | Munich | 180 |",
        ),
    ],
)
def test_a_page_reads_as_a_browser_shows_it(page, text):
    assert read(page).text == text + "\n"


def test_hundreds_of_paragraphs_need_no_end_tags():
    assert len(read("<p>Words." * 600).blocks) == 600


def test_menus_and_footers_are_furniture_but_an_articles_footer_is_not():
    page = read(
        "<nav><a href=a>Home</a></nav><article><p>Cap.<footer>Net of tax.</footer></article>"
        "<div id=footer>Exported on 3 March 2026</div><footer>This page is deprecated.</footer>"
    )
    assert page.text == "Cap.\n\nNet of tax.\n"
    assert page.furniture[:2] == ("Home", "Exported on 3 March 2026")
    assert page.status == ("stamp: This page is deprecated.",)


@pytest.mark.parametrize(("title", "kept"), [("page", ""), ("page.html", ""), ("Caps", ""), ("Peru", "Peru")])
def test_a_title_counts_only_if_it_says_something_new(title, kept):
    assert read(f"<title>{title}</title><h1>Caps</h1>").title == kept


@pytest.mark.parametrize(
    ("declared", "actual", "words"),
    [("gb2312", "gbk", "住宿费喆。"), ("iso-8859-1", "cp1252", "It’s €140."), ("gbk", "utf-16", "It’s 元.")],
)
def test_the_declared_charset_or_byte_order_mark_is_honoured(declared, actual, words):
    assert read(f"<meta charset={declared}><p>{words}".encode(actual)).text == words + "\n"


def test_what_is_not_read_is_named():
    assert read("<p>See.<iframe src=x></iframe>").warnings == ("the content of <iframe> is not read",)


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (b"<p>caf\xe9", "not utf-8"),
        (b"<div>" * 600, "nested"),
        (b"<div>" * 200_000, "nested"),
        (b"<table><tr>" + b"<td colspan=1000>x" * 5000, "columns"),
    ],
    ids=["bytes", "deep", "very deep", "spans"],
)
def test_a_bad_page_is_refused_with_its_cause(page, cause):
    with pytest.raises(InputError, match=cause):
        read(page)


def test_any_soup_of_tags_gives_a_sound_document():
    names = "p li ol ul table tr td th caption a sup del pre h2 nav dl dd q math mfrac select div br img"
    tags = names.split()
    extras = ["", "", " rowspan=0", " colspan=-3", " hidden", " href=#n", " id=n", " start=x", " type=i"]
    chance = random.Random(3)
    for _ in range(300):
        soup = ""
        for _ in range(40):
            tag = chance.choice(tags)
            soup += chance.choice([f"<{tag}{chance.choice(extras)}>", f"</{tag}>", "1", " 字 word "])
        page = read(soup)
        runs = [run for block in page.blocks for run in block.runs if run.words]
        assert all(page.text[run.start : run.end] == run.words for run in runs), soup
