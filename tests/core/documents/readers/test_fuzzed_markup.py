"""Seeded fuzzing: any mixture of lines is read, every run lies at its words, and no word is lost."""

import random
import re
from itertools import count

import pytest

from goldspan.core.documents.readers import read_document
from goldspan.core.documents.source import DocumentFile
from goldspan.core.documents.tables import tables_of
from goldspan.core.documents.view import View
from goldspan.core.model.errors import InputError
from tests.core.documents.readers.shown import read

# Each @ becomes a word of its own.
PARTS = {
    "rst": [
        *(
            "@ @",
            "@\n=====",
            "~~~~~\n@\n~~~~~",
            "- @",
            "1. @",
            ":@: @",
            "| @",
            "@::",
            ">>> @",
            "-a  @",
            "-----",
        ),
        *(
            "*@* ``@`` `@`_ \\*@",
            ".. note:: @",
            ".. other:: @\n   :@: @",
            ".. code::\n\n   @",
            ".. [1] @",
            "中 @",
        ),
        *("+------+------+\n| @ | @ |\n+------+------+", "===== =====\n@  @\n===== ====="),
        *(".. list-table:: @\n\n   * - @\n     - @", ".. csv-table::\n\n   @, @"),
    ],
    "adoc": [
        *(
            "@ @",
            "== @",
            "* @",
            ". @",
            "** [x] @",
            "@:: @",
            "@::",
            "+",
            ".@",
            "NOTE: @",
            "----",
            "====",
            "____",
        ),
        *(
            "*@* `@` _@ +@+ \\*@",
            "|===",
            "|@ |@",
            "2+|@ .2+|@",
            ",===",
            "[source]",
            "--",
            "@footnote:[@]",
            "中 @",
        ),
    ],
    "csv": ["@,@", "@;@;@", '"@', '"@ ""@""",@', '@"', ",,@", "@\t@", "中,@", '""'],
}


def mixture(suffix, chance):
    parts = (
        chance.choice(["", "", "", "  ", "\t"]) + chance.choice(PARTS[suffix]) + chance.choice(["\n", "\n\n"])
        for _ in range(chance.randrange(1, 12))
    )
    numbers = count(100)
    return re.sub("@", lambda _: f"w{next(numbers)}", "".join(parts))


@pytest.mark.parametrize("suffix", PARTS)
def test_every_word_is_seen_once_and_at_its_place(suffix):
    for seed in range(200):
        text = mixture(suffix, random.Random(seed))
        view = View(read(suffix, text))
        assert sorted(re.findall(r"w\d+", view.text)) == re.findall(r"w\d+", text), text
        for word in re.finditer(r"w\d+", view.text):
            assert text[slice(*view.to_document(*word.span()))] == word[0], text


@pytest.mark.parametrize("suffix", PARTS)
def test_damaged_text_is_still_read(suffix):
    for seed in range(200):
        chance = random.Random(seed)
        text = mixture(suffix, chance)
        for _ in range(8):
            at = chance.randrange(len(text) + 1)
            text = (
                text[:at]
                + chance.choice('*`|\\\t:"_[]{+. \n中\u0301\xa0\u2028')
                + text[at + chance.randrange(3) :]
            )
        document = read(suffix, text)
        tables_of(View(document))
        runs = [run for block in document.blocks for run in block.runs]
        assert all(0 <= run.start <= run.end <= len(text) for run in runs), text


def test_markdown_with_too_much_markup_is_refused():
    with pytest.raises(InputError, match="more than 2,000,000 line ends and signs of markup"):
        read_document(DocumentFile("a.md", b"[<*_`" * 400_001))
