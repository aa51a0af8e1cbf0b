"""A page's words, gathered into phrases and lines."""

import re
from bisect import bisect_left
from itertools import pairwise

from goldspan.core.documents.readers.pdf.characters import WIDE
from goldspan.core.documents.readers.pdf.shapes import Phrase, PrintedLine, Sheet, Word

BULLET = "[•◦▪▫■●○‣⁃∙·◆◇►▶➢➤–*\ue000-\uf8ff-]"
_HAN_NUMBER = "[一二三四五六七八九十百零〇]{1,6}"
ITEM_NUMBER = (
    rf"[(（]?(?:\d{{1,3}}|[a-zA-Z]|[ivxIVX]{{2,5}}|{_HAN_NUMBER})[)）]|(?:\d{{1,3}}|[a-z]|[ivx]{{2,5}})\."
)
MARKER = (
    rf"{BULLET}|{ITEM_NUMBER}|[A-Z]\.|[IVX]{{2,5}}\.|\d{{1,2}}(?:\.\d{{1,2}})+\.?|[①-⑳☐☑☒]"
    rf"|(?:\d{{1,3}}|{_HAN_NUMBER})[、．]|第(?:\d+|{_HAN_NUMBER})[章节節条條]"
)
"""What opens a list item or a numbered clause."""
_LEADS_IN = re.compile(f"{MARKER}|o|.*[:：]")

# These are shares of the font's size.
_SAME_LINE = 0.5
_RAISED = 0.2
_SPACE = 0.15
_WIDE_GAP = 0.8


def lines_of(sheet: Sheet) -> list[PrintedLine]:
    """Lists a page's lines from the top. A line may still run across several columns."""
    rows: list[list[Phrase]] = []
    for phrase in sorted(_drawn_phrases(sheet), key=lambda phrase: _main(phrase.words).y):
        main = _main(phrase.words)
        first = _main(rows[-1][0].words) if rows else None
        if first and main.y - first.y < _SAME_LINE * min(main.style.size, first.style.size):
            rows[-1].append(phrase)
        else:
            rows.append([phrase])
    return [line_of(_mended(sheet, row), sheet) for row in rows]


def line_of(phrases: list[Phrase], sheet: Sheet) -> PrintedLine:
    """Makes a line of phrases that stand side by side."""
    return PrintedLine(phrases, _main([word for phrase in phrases for word in phrase.words]).y, sheet)


def with_label_joined(line: PrintedLine) -> PrintedLine:
    """Joins a marker or a `Label:` to the one phrase after it, as the two are no row of a table."""
    if len(line.phrases) == 2 and _LEADS_IN.fullmatch(line.phrases[0].text):
        return line_of([line.as_one_phrase()], line.sheet)
    return line


def _main(words: list[Word]) -> Word:
    """The word that gives the baseline: not a footnote's mark, nor a large first letter."""
    return max(words, key=lambda word: (len(word.text) > 1 or not word.text.isascii(), word.style.size))


def _drawn_phrases(sheet: Sheet) -> list[Phrase]:
    """The words that are drawn one after another along a line."""
    runs = [sheet.words[:1]] if sheet.words else []
    for before, word in pairwise(sheet.words):
        level = abs(word.y - before.y) < _SAME_LINE * max(word.style.size, before.style.size)
        if level and word.left >= before.left and _adjacent(sheet, before, word):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [Phrase(run) for run in runs]


def _mended(sheet: Sheet, row: list[Phrase]) -> list[Phrase]:
    """Joins the phrases that touch, and puts each value of a form with its label."""
    runs: list[list[Word]] = []
    row.sort(key=lambda phrase: phrase.left)
    # Signs of another font may be drawn later, into the gaps that were left for them.
    if any(after.right < phrase.right for phrase, after in pairwise(row)):
        row = sorted((Phrase([word]) for phrase in row for word in phrase.words), key=lambda one: one.left)
    for phrase in row:
        word, before = phrase.words[0], runs[-1][-1] if runs else None
        if before and (word.filled_in > before.filled_in or _adjacent(sheet, before, word)):
            gap = word.left - before.right > _SPACE * word.style.size or word.filled_in or before.filled_in
            word.space_before = gap and not (WIDE.match(before.text[-1]) and WIDE.match(word.text))
            runs[-1] += phrase.words
        else:
            word.space_before = True
            runs.append(list(phrase.words))
    for run in runs:
        main = _main(run)
        for word in run:
            word.raised = word.style.size < main.style.size and main.y - word.y > _RAISED * main.style.size
    return [Phrase(run) for run in runs]


def _adjacent(sheet: Sheet, before: Word, word: Word) -> bool:
    size = max(word.style.size, before.style.size)
    # People line up columns with spaces too, but one or two of them part only words.
    end = before.typed_until if before.typed_until - before.right < 1.3 * size else before.right
    if word.left - end >= _WIDE_GAP * size:
        return False
    first, last = (bisect_left(sheet.upright, (x,)) for x in (before.right, word.left))
    return not any(one.start < word.y - size / 2 and word.y < one.end for one in sheet.upright[first:last])
