import random

import pytest

from goldspan.core.documents.outline import Outline
from goldspan.core.documents.readers import read_document
from goldspan.core.documents.source import DocumentFile
from goldspan.core.documents.view import View


def read(text, name="a.md"):
    return read_document(DocumentFile(name, text.encode()))


def seen(text, name="a.md"):
    return [(block.kind, " ".join(block.words.split())) for block in read(text, name).blocks]


@pytest.mark.parametrize(
    "note",
    [
        "> [!WARNING]\n> Mind the **gap**.",
        "!!! warning\n    Mind the **gap**.",
        '???+ note inline "Warning"\n\n\tMind the **gap**.',
        ":::warning\nMind the **gap**.\n:::",
        ":::danger[Warning]\n\nMind the **gap**.\n\n:::",
        "{% warning %}\n\nMind the **gap**.\n\n{% endwarning %}",
        '<Callout title="Warning" style={{a: 1}}>\n    Mind the **gap**.\n</Callout>',
        '<div class="warning">\n<p>Warning</p>\n\nMind the **gap**.\n\n</div>',
    ],
)
def test_an_admonition_is_its_title_and_its_words(note):
    found = [(kind, words.lower()) for kind, words in seen(f"Before.\n\n{note}\n\nAfter.")]
    assert found == [
        ("paragraph", "before."),
        ("note", "warning"),
        ("note", "mind the gap."),
        ("paragraph", "after."),
    ]


def test_mdx_shows_neither_its_script_nor_its_tags():
    text = """import Tabs from '@theme/Tabs';
export const meta = {
  a: 1,
};

{/* Old:

50 EUR */}
<Tabs groupId="os">
  <TabItem value="a" label="Linux">
    It is <Badge color="red">free</Badge> up to <Limit of="5" /> with `<Tabs>`.

    ```sh
    import x from 'y'
      :::note
    ```
  </TabItem>
</Tabs>
"""
    assert seen(text, "a.mdx")[:2] == [
        ("heading", "Linux"),
        ("paragraph", 'It is free up to <Limit of="5" /> with <Tabs>.'),
    ]
    assert [block.words for block in read(text, "a.mdx").blocks[2:]] == ["import x from 'y'\n  :::note\n"]


def test_a_footnote_has_the_mark_that_cites_it():
    paragraph, footnote = read("It is free[^Fee].\n\n[^fee]: For members.").blocks
    assert (paragraph.words, footnote.kind, footnote.words) == ("It is free.", "footnote", "For members.")
    assert [run.cites for run in paragraph.runs if run.cites] == [footnote.marker]


@pytest.mark.parametrize(
    "hidden",
    ["<div>\n<!--\n\nOld.\n\n-->\n</div>", "<p hidden>Old.</p>", "~~Old.~~", "<script>\nOld.\n</script>"],
)
def test_hidden_text_is_not_seen(hidden):
    assert seen(f"{hidden}\n\nNew.") == [("paragraph", "New.")]


def test_a_tag_that_is_left_open_ends_with_its_paragraph():
    assert seen("The token <s> starts it.\n\nNew.")[-1] == ("paragraph", "New.")


def test_an_anchor_is_dropped_from_a_heading_but_not_from_code():
    assert seen("# Caps {#caps}\n\n```\n{#if}\n```") == [("heading", "Caps"), ("code", "{#if}")]


def test_raw_lists_nest_and_a_table_in_a_cell_stays_in_it():
    blocks = read("<ol start=3><li>a;<ul><li>b;</li></ul></li><li>c.</li></ol>").blocks
    assert [(block.level, block.marker) for block in blocks] == [(1, "3."), (2, ""), (1, "4.")]
    table = "<table><tr><td>a <table><tr><td>b</td></tr></table></td><td>c</td></tr></table>"
    assert seen(table) == [("cell", "a b"), ("cell", "c")]


@pytest.mark.parametrize(
    "table",
    [
        "| City | Cap |\n|---|---|\n| New York | 9 |\n| Rome | 8 |",
        "City\tCap\nNew York\t9\nRome\t8",
        "City      Cap\n--------  ---\nNew York    9\nRome        8",
    ],
)
def test_plain_text_has_underlined_titles_and_tables(table):
    cells = [("cell", words) for words in ("City", "Cap", "New York", "9", "Rome", "8")]
    assert seen(f"Caps\n====\nIn EUR:\n{table}", "a.txt") == [
        ("heading", "Caps"),
        ("paragraph", "In EUR:"),
        *cells,
    ]


PIECES = [
    *(
        "\n",
        "\n",
        "\n\n",
        "\n\n",
        " ",
        "    ",
        "\t",
        "Word",
        "words.",
        "上限。",
        ":",
        "é",
        "😀",
        "\u2028",
        "|",
        "| a |",
    ),
    *(
        "# ",
        "- ",
        "> ",
        "1. ",
        "2. ",
        "(a) ",
        "(ii) ",
        "一、",
        "①",
        "第二条 ",
        "3.2 ",
        "Article 4 ",
        "•",
        "---",
        "===",
    ),
    *(
        "**",
        "*",
        "~~",
        "`",
        "```",
        "[a]",
        "(b)",
        "![",
        "]",
        "[^1]",
        "[^1]: ",
        "&amp;",
        "&#x",
        "\\",
        "[!NOTE]",
        "|-|-|",
    ),
    *(
        "!!! note",
        '=== "A"',
        ":::tip",
        ":::",
        "{% note %}",
        "{/*",
        "*/}",
        "import 'a'",
        '<Note title="T">',
        "</Note>",
    ),
    *(
        "<table>",
        "<tr>",
        "<td rowspan=2>",
        "</td>",
        "</table>",
        "<ol>",
        "<li>",
        "</ol>",
        "<!--",
        "-->",
        "<s>",
        "<![",
    ),
]


@pytest.mark.parametrize("name", ["a.md", "a.mdx", "a.txt"])
def test_any_mix_of_syntax_is_read_and_points_into_the_text(name):
    chance = random.Random(name)
    for _ in range(1500):
        text = "".join(chance.choices(PIECES, k=chance.randint(1, 30)))
        document = read(text, name)
        Outline(View(document))
        for run in (run for block in document.blocks for run in block.runs):
            assert 0 <= run.start <= run.end <= len(document.text), text
            if run.words == "Word":
                assert "Word" in document.text[run.start : run.end], text
        if name == "a.txt":
            assert View(document).text.count("words.") == text.count("words."), text
