import pytest
from docutils.core import publish_doctree

from goldspan.core.model.errors import InputError
from tests.core.documents.readers.shown import FILLER, cells, holds, read, shown

QUOTE = "The cap is 140 EUR."
GRID = """\
+------+-----+
| 城市 | Cap |
+======+=====+
| 1    | 1   |
| 10   +-----+
|      | 140 |
+------+-----+
"""


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("A **bold** and *slanted* ``a*b\\n``.", "A bold and slanted a*b\\n."),
        (
            "See `the\nrules <http://a.example>`__ and portal_.\n\n.. _portal: http://b",
            "See the rules and portal.",
        ),
        (":ref:`This page <target>`, :term:`cap` and :py:func:`~a.b.run`", "This page, cap and run"),
        ("其\\ **生命周期**\\ （\\ *lifetime*\\ ）", "其生命周期（lifetime）"),
        ("10\\ :sup:`2` and \\*one\\*", "10^2 and *one*"),
        (
            "|Cap| |c| |unknown|\n\n.. |cap| replace:: *140*\n   EUR\n.. |c| unicode:: U+A9",
            "140 EUR © |unknown|",
        ),
        ("|a|\n\n.. |a| replace:: one |a|", "one |a|"),
        ("An *open mark", "An *open mark"),
        (".. hidden\n   too\n\nSeen\there", "Seen here"),
        (".. raw:: html\n\n   <!-- hidden -->  \n   <p>A &amp; B</p>", "A & B"),
    ],
)
def test_inline_markup_shows_its_words(written, words):
    assert shown("rst", written) == [("paragraph", 0, words)]


def test_titles_rank_by_their_first_use_and_may_skip_a_level():
    text = "====\nOne\n====\n\nTwo\n~~~~\n\nThree\n-----\n\n====\nFour\n====\n\nFive\n-----\n"
    assert [level for _, level, _ in shown("rst", text)] == [1, 2, 3, 1, 3]


def test_lists_notes_and_code():
    text = "a) one\n\n   - two\n\n.. warning:: Take care.\n\n.. code-block:: c\n   :linenos:\n\n   *a* = 1;\n"
    assert shown("rst", text) == [
        ("item", 1, "one"),
        ("item", 2, "two"),
        ("note", 0, "Take care."),
        ("code", 0, "*a* = 1;"),
    ]


def test_footnotes_meet_their_marks():
    first, *notes = read(
        "rst", "A [#]_ b [#tax]_ c [2]_\n\n.. [#] One.\n.. [#tax] Two.\n.. [2] Three.\n"
    ).blocks
    assert (
        [run.cites for run in first.runs if run.cites]
        == [note.marker for note in notes]
        == ["#1", "#tax", "2"]
    )


def test_equal_cells_of_a_grid_get_their_own_places():
    assert cells("rst", GRID)[2:] == [(1, 0, 2, 1, "1\n10"), (1, 1, 1, 1, "1"), (2, 1, 1, 1, "140")]
    ones = [run.start for block in read("rst", GRID).blocks for run in block.runs if run.words == "1"]
    assert ones == [GRID.index("1    |"), GRID.index("1   |\n")]


@pytest.mark.parametrize(
    "table",
    [
        "==== ===\nCity Cap\n==== ===\nBonn 140\n==== ===",
        ".. list-table::\n   :header-rows: 1\n\n   * - City\n     - Cap\n   * - Bonn\n     - 140",
        '.. csv-table::\n   :header: "City", "Cap"\n\n   "Bonn", 140',
    ],
)
def test_every_form_of_table_gives_the_same_cells(table):
    assert cells("rst", table) == cells("csv", "City,Cap\nBonn,140")


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (
            f"Travel\n======\n\nIntro\n~~~~~\n\nText.\n\nGermany\n-------\n\n{FILLER}\n\n{QUOTE}",
            "Germany",
            "Austria",
        ),
        (f"Travel\n======\n\nGermany\n~~~~~~~\n\n{FILLER}\n\n{QUOTE}", "Germany", "Austria"),
        (f"The cap is |cap|.\n\n{FILLER}\n\n.. |cap| replace:: 140 EUR", "140", "150"),
        (f"|land|\n======\n\n{FILLER}\n\n{QUOTE}\n\n{FILLER}\n\n.. |land| replace:: Chad", "Chad", "Peru"),
        (f"Travel\n======\n\nHOLE\n\n{FILLER}\n\n{QUOTE}", "HOLE", ".. deprecated:: 2.0"),
        (f":Status: approved\n\n{FILLER}\n\n{QUOTE}", "approved", "draft"),
        (f".. only:: staff\n\n   {FILLER}\n\n   {QUOTE}", "only:: staff", "only:: board"),
        (f"Germany\n   {FILLER}\n\n   {QUOTE}", "Germany", "Austria"),
        (f"Intro.\n\n{QUOTE}", QUOTE, f".. {QUOTE}"),
        (f"{QUOTE} ::\n\n   a = b - c", "b - c", "b + c"),
        ("The cap_ is 140 EUR.\n\n.. _cap: http://a/1", "a/1", "a/2"),
        (f"{QUOTE}\n\n.. include:: staff.rst", "staff", "board"),
    ],
)
def test_a_change_of_meaning_shows(text, old, new):
    assert not holds("rst", text, QUOTE, old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [("140 EUR", "**140\nEUR**"), ("======", "~~~~~~~~"), ("old remark", "new"), ("Intro", "*Intro*")],
)
def test_a_change_of_form_does_not(old, new):
    assert holds("rst", f"Travel\n======\n\nIntro.\n\n.. old remark\n\n{QUOTE}", QUOTE, old, new)


def test_no_other_file_is_read(tmp_path):
    (secret := tmp_path / "other.txt").write_text("Zanzibar")
    text = (
        f".. include:: {secret}\n\n.. raw:: html\n   :file: {secret}\n\n.. csv-table::\n   :file: {secret}\n"
    )
    words = [words for *_, words in shown("rst", text)]
    assert "Zanzibar" not in "".join(words)
    assert sum(secret.name in one for one in words) == 3


def test_a_crooked_table_is_carried():
    assert shown("rst", "+---+\n| 140 EUR |\n+---+") == [("code", 0, "+---+ | 140 EUR | +---+")]


def test_what_docutils_drops_or_repeats_is_seen_once():
    assert shown("rst", "==== ===\n     Cap\n==== ===\nBonn 140\n==== ===")[0] == ("caption", 0, "Cap")
    text = "+----+\n| 14 |\n+----+\n| 28"
    assert [words.strip("+-| ") for *_, words in shown("rst", text)] == ["14", "28"]


def test_docutils_is_left_as_it_was_for_other_users():
    read("rst", "- a\n\n  .. note:: Take care.\n\n.. default-role:: strong\n")
    assert "<note><paragraph>" in str(publish_doctree("- a\n\n  .. note:: Take care.\n"))
    assert shown("rst", "- a\n\n  .. note:: Take care.")[1] == ("note", 1, "Take care.")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("- " * 100 + "deep", "nested more than 64"),
        ("|s30|\n\n" + "".join(f".. |s{n + 1}| replace:: |s{n}| |s{n}|\n" for n in range(30)), "longer than"),
    ],
)
def test_limits(text, cause):
    with pytest.raises(InputError, match=cause):
        read("rst", text)


@pytest.mark.parametrize("markers", [["(i)", "(ii)"], ["I.", "II."], ["a)", "b)"], ["3.", "4."]])
def test_an_item_has_the_number_that_a_reader_sees(markers):
    document = read("rst", "".join(f"{marker} Pay first.\n" for marker in markers))
    assert [block.marker for block in document.blocks] == markers
