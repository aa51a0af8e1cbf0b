"""Footnotes: small lines at the foot of a page that open with a mark which is cited above them."""

import re

from goldspan.core.documents.readers.pdf.joining import ends_sentence
from goldspan.core.documents.readers.pdf.shapes import PrintedLine, Style, Word

_MARK = re.compile(r"\d{1,3}|[*∗†‡§]{1,3}|[a-z]|[①-⑳]")
_SMALLER = 0.95


def take_footnotes(pages: list[list[PrintedLine]], body: Style) -> dict[str, list[list[Word]]]:
    """Removes the footnotes from the pages. Returns the words of each one's lines, by its mark."""
    notes: dict[str, list[list[Word]]] = {}
    unfinished: list[list[Word]] = []
    for lines in pages:
        raised = {w.text: w for line in lines for w in line.words[1:] if w.raised and _MARK.fullmatch(w.text)}
        small = len(lines)
        while small > 1 and _may_be_note(lines[small - 1], raised, body):
            small -= 1
        marked = (n for n in range(small, len(lines)) if lines[n].words[0].text in raised)
        first = small if unfinished else next(marked, len(lines))
        note = unfinished
        for line in lines[first:]:
            words = line.words
            if cited := raised.pop(words[0].text, None):
                # Marks may start again on each page.
                cited.cites = cited.text if cited.text not in notes else f"{cited.text}-{len(notes) + 1}"
                note, words = notes.setdefault(cited.cites, []), words[1:]
            note += [words] if words else []
        last = lines[-1] if first < len(lines) else None
        del lines[first:]
        full = last and last.right > max(line.right for line in lines) - 3 * last.size
        unfinished = note if last and full and not ends_sentence(last.text) else []
    return notes


def _may_be_note(line: PrintedLine, raised: dict[str, Word], body: Style) -> bool:
    opens = line.words[0].raised and line.words[0].text in raised
    return opens or line.size < _SMALLER * body.size
