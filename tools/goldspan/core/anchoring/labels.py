"""What gives a block its meaning from a distance: notices, the text that opens a list, a table's headers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from goldspan.core.anchoring.page import ROW
from goldspan.core.documents.notices import VERDICT, Notice, is_note_title, notice_in, without_date_lines
from goldspan.core.documents.outline import DocumentSection, Outline
from goldspan.core.documents.tables import DocumentTable, tables_of
from goldspan.core.documents.view import View
from goldspan.core.text.meaning import meaning
from goldspan.core.text.sentences import sentence_spans

# An opening shorter than this, in bytes, such as "They are:", says too little without the sentence before it.
_TELLING_OPENING = 40
_WHOLE_OPENING = 700
_UNDER = "under: "
_LONGEST_OPENING = 2000
_BLOCKS_ABOVE_TABLE = 3
_RUN_IN_TITLE = re.compile(r"【[^】]{1,30}】|[^.:。，：]{1,40}[.:](?=\s)|[^.:。，：]{1,12}[。：]")
_TABLE_NOTE = re.compile(
    r"(?i)[*†‡※¹²³]|(?:notes?|source|备?注\d?|说明|单位)\s*[:：]|(?:all )?(?:amounts|figures|prices)\b"
)


class Labels:
    """Works out a document's labels. A cell's row and column always come last."""

    def __init__(self, view: View, outline: Outline, status: tuple[str, ...]) -> None:
        self._view, self._outline, self._status = view, outline, status

    @cached_property
    def tables(self) -> dict[int, DocumentTable]:
        """The document's tables."""
        return tables_of(self._view)

    def of(self, first: int, last: int) -> tuple[str, ...]:
        """Lists the labels of the blocks from `first` to `last`."""
        scopes = [None, *self._outline.section_of(first).with_ancestors()]
        notices = (
            f"notice: {words}"
            for scope in scopes
            for number, words in self._notices.get(scope, ())
            if not first <= number <= last
        )
        mark = "" if self._view.blocks[first].kind == "item" else _UNDER
        openings = [mark + words for n in self._outline.leaders(first) if (words := self._leading(n))]
        return tuple(filter(None, (*self._status, *notices, *openings, *self._of_cells(first, last))))

    def governing(self, number: int) -> list[int]:
        """Lists the blocks that speak for a block: its lead-ins, or a cell's caption, headers and row."""
        found = self._outline.leaders(number)
        if cell := self._view.blocks[number].cell:
            table = self.tables[cell.table]
            if table.blocks.start - 1 in self._outline.neighbourhood(number):
                found.append(table.blocks.start - 1)
            found += [*table.header_cells(number), table.rows[cell.row][0]]
        return found

    def hold(self, pinned: Sequence[str], today: Sequence[str], number: int) -> bool:
        """Whether a block's labels say what they said.

        People indent the later paragraphs of an item carelessly, so where one is no longer in any item it
        is enough that the old openings still stand above it.
        """
        old, new = ([meaning(one) for one in side if not one.startswith(_UNDER)] for side in (pinned, today))
        missing = {meaning(one) for one in pinned if one.startswith(_UNDER) and one not in today}
        if missing and any(one.startswith(_UNDER) for one in today):
            return old == new and missing <= set(map(meaning, today))
        for above in reversed(range(self._outline.section_of(number).first, number)) if missing else ():
            missing.discard(meaning(_UNDER + self._leading(above)))
            if not missing:
                break
        return old == new and not missing

    @property
    def possible_notices(self) -> list[str]:
        """Lists the texts that may withdraw the document. They are reported, and are no label."""
        return [notice.words for _, notice in self._all_notices if not notice.sure]

    @cached_property
    def _all_notices(self) -> list[tuple[int, Notice]]:
        title = next((one.headings[0] for one in self._outline.sections if one.headings), "")
        view, found = self._view, []
        for number in view.blocks_with(VERDICT):
            under_label = number > 0 and is_note_title(view.text[slice(*view.ranges[number - 1])])
            if notice := notice_in(view.blocks[number], title, under_label=under_label):
                found.append((number, notice))
        return found

    @cached_property
    def _notices(self) -> dict[DocumentSection | None, list[tuple[int, str]]]:
        """The notices by the section that they govern; under None, those for the whole document."""
        found: defaultdict[DocumentSection | None, list[tuple[int, str]]] = defaultdict(list)
        for number, notice in self._all_notices:
            if notice.sure:
                scope = None if notice.whole_document else self._outline.section_of(number)
                while scope and scope.guessed:
                    scope = scope.parent
                found[scope].append((number, notice.words))
        return found

    def _leading(self, number: int) -> str:
        """What a block says to those that it leads into: its opening, after any title that is run into it."""
        opening, (start, end) = self._opening([number]), self._view.ranges[number]
        title = self._view.blocks[number].marker and _RUN_IN_TITLE.match(self._view.text, start, end)
        words = " ".join(title[0].split()) if title else ""
        return opening if opening.startswith(words) else f"{words} {opening}"

    def _opening(self, numbers: list[int]) -> str:
        """The end of these blocks: a paragraph, or an item's last sentence, and more if that is short."""
        kept: list[str] = []
        for number in reversed(numbers):
            is_paragraph = number == numbers[-1] and self._view.blocks[number].kind != "item"
            enough = _WHOLE_OPENING if is_paragraph else _TELLING_OPENING
            start, end = self._view.ranges[number]
            words = " ".join(
                without_date_lines(self._view.text[max(start, end - _LONGEST_OPENING) : end]).split()
            )
            for sentence in reversed(sentence_spans(words)):
                if len(meaning("".join(kept)).encode()) < enough:
                    kept.insert(0, words[slice(*sentence)])
        return " ".join(kept)

    def _of_cells(self, first: int, last: int) -> list[str]:
        if not (cell := self._view.blocks[first].cell):
            return []
        table = self.tables[cell.table]
        touched = [n for n in range(first, min(last + 1, table.blocks.stop)) if n in table.cells]
        columns = {table.cells[n].column: " > ".join(table.headers(n)) for n in touched}
        # A column that is added to a row which was quoted whole may qualify all of it.
        whole = " (all)" if len(columns) > 1 and set(table.rows[cell.row]) <= set(touched) else ""
        names, namesakes = table.row_name(first)
        row = " | ".join([f"({namesakes} rows)"] * (namesakes > 1) + names)
        column = " | ".join(header for _, header in sorted(columns.items()))
        return [*self._around_table(table), ROW + row, f"column: {column}{whole}"]

    def _around_table(self, table: DocumentTable) -> list[str]:
        """A table's caption, the text that opens it, and the notes below it."""
        blocks, body = self._view.blocks, self._outline.neighbourhood(table.blocks.start)
        above: list[int] = []
        for number in range(table.blocks.start - 1, body.start - 1, -1)[:_BLOCKS_ABOVE_TABLE]:
            if blocks[number].kind not in ("paragraph", "caption", "note", "item", "heading"):
                break
            above.insert(0, number)
        notes = []
        for number in range(table.blocks.stop, body.stop):
            if blocks[number].cell or not _TABLE_NOTE.match(self._view.words(number)):
                break
            notes.append(self._view.words(number))
        captions = [self._view.words(above.pop())] if above and blocks[above[-1]].kind == "caption" else []
        return [" ".join(filter(None, [self._opening(above), *captions])), *notes]
