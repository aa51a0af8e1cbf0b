"""What every reader gives: questions with their quotes, documents, and the rows that it left out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from goldspan.core.model.errors import InputError
from goldspan.core.model.item import generated_id
from goldspan.services.repository.document_names import with_name_suffix
from goldspan.services.tables.reader import Columns, Row, read_rows
from goldspan.services.tables.text_lines import read_text

Match = Literal["all", "any"]
# For formats whose published sets models wrote, while a team's own file in that shape may be by people.
UNSTATED_LABELLER = (
    "The file does not say who labelled it, and a model labelled the published set. "
    "For such items, set `labelled_by` through `goldspan export table`."
)


@dataclass(frozen=True)
class ImportRequest:
    """What the user asked to import, and how."""

    path: Path
    encoding: str = "utf-8"
    columns: Sequence[str] = ()
    """The user's `FIELD=COLUMN` pairs."""
    match: Match | None = None
    """Whether a question's several chunks or passages are all needed, or any one serves."""

    def rows(self, path: Path, columns: Columns) -> Iterator[Row]:
        """Reads a table with the user's encoding and choice of columns."""
        return read_rows(path, columns.mapped(self.columns), self.encoding)


class Quote(NamedTuple):
    """Evidence as the source gives it, before it is placed in the corpus."""

    text: str
    document: str = ""
    """The source's name for it; empty where it names none."""
    start: int | None = None
    """Into the document's text as the corpus holds it."""
    coarse: bool = False
    fault: str = ""
    """Why it cannot be anchored, where the reader can tell."""


@dataclass
class Question:
    """One imported question, before it becomes an item."""

    file: str
    line: int | None
    fields: dict[str, Any]
    """An item's fields but `evidence`. `id` is the source's own, if it has one."""
    evidence: list[list[Quote]] = field(default_factory=list)
    """Entries, each a list of alternatives."""
    chunk_ids: list[list[str]] = field(default_factory=list)
    """Further entries, given as ids of old chunks."""
    documents: list[str] = field(default_factory=list)
    """The source's names for the documents that it is labelled with, if it has no quotes."""
    rejoined: list[list[Quote]] = field(default_factory=list)
    """Another reading of `evidence`, where its separator may also be part of the text."""
    cells: str = ""
    """For a sheet's row, a digest of its cells, which is the same however the columns are mapped."""
    exported_row: Row | None = None
    """A spreadsheet's row, which may be an edit of an item."""


@dataclass(frozen=True)
class LeftOut:
    """A row that was not taken as it stands, and why."""

    file: str
    line: int | None
    reason: str
    item_id: str | None = None


@dataclass
class Batch:
    """All that a reader found in one source."""

    questions: list[Question] = field(default_factory=list)
    documents: dict[str, str] = field(default_factory=dict)
    """From the source's name to the text."""
    left_out: list[LeftOut] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, row: Row, evidence: Sequence[list[Quote]] = (), **fields: Any) -> Question:
        """Adds a question from the row's `id`, `question` and `answer`, and from `fields`."""
        own = {
            "id": row.text("id"),
            "question": row.text("question"),
            "ground_truth_answer": row.text("answer"),
        }
        given = {name: value for name, value in (own | fields).items() if value}
        question = Question(row.file, row.line or None, given, list(evidence))
        if "question" in given:
            self.questions.append(question)
        else:
            self.left_out.append(LeftOut(row.file, question.line, "has no question", given.get("id")))
        return question

    def add_document(self, name: str, text: str) -> str:
        """Adds a document and returns its name, which gets a hash if another text has that name."""
        text = clean(text)
        if self.documents.setdefault(name, text) != text:
            self.documents[name := with_name_suffix(name, generated_id(text)[:8])] = text
        return name

    def keep(self, rows: Iterable[Row], wanted: Callable[[Row], bool], otherwise: str) -> list[Row]:
        """The wanted rows. The others are left out with that reason."""
        kept = []
        for row in rows:
            if wanted(row):
                kept.append(row)
            else:
                self.left_out.append(LeftOut(row.file, row.line, otherwise, row.text("id")))
        return kept


def clean(text: str) -> str:
    """Makes text as a document's is: no byte order mark, and LF line ends."""
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").replace("\0", " ")


def entries(quotes: Sequence[Any], match: Match) -> list[list[Any]]:
    """Groups quotes into evidence entries: one each for `all`, and one of alternatives for `any`."""
    return [[quote] for quote in quotes] if match == "all" or not quotes else [list(quotes)]


def only_file(path: Path, *patterns: str) -> Path:
    """The path itself, or the one file in that folder which the first fitting pattern names."""
    if not path.is_dir():
        return path
    found = next(filter(None, (sorted(path.glob(pattern)) for pattern in patterns)), [])
    if len(found) != 1:
        cause = f"contains {', '.join(file.name for file in found[:10]) or f'no {patterns[-1]} file'}"
        raise InputError.of("usage", cause, "Give the path of the one file to import.", file=path)
    return found[0]


def verified_start(raw: str, quote: str, start: int) -> int | None:
    """Where the quote stands in `clean(raw)`, if any way of counting puts it at `start`."""
    if start >= 0:
        for text, offset in _readings(raw, start):
            if text.startswith(quote, offset) or text.startswith(clean(quote), offset):
                return len(clean(text[:offset]))
    return None


def _readings(raw: str, start: int) -> Iterator[tuple[str, int]]:
    yield raw, start
    for encoding, width in (("utf-16-le", 2), ("utf-8", 1)):
        yield raw, len(raw.encode(encoding)[: start * width].decode(encoding, errors="ignore"))
    # The offsets may have been counted before a checkout changed the line ends.
    yield (plain := clean(raw)), start
    yield plain.replace("\n", "\r\n"), start
    yield "\ufeff" + plain, start


def read_folder(batch: Batch, folder: Path, encoding: str) -> None:
    """Adds every text file under the folder, by its path there. Links that lead out are not followed."""
    top = folder.resolve()
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        is_text = path.suffix.lower() in (".md", ".txt") and not name.startswith(".") and "/." not in name
        if is_text and path.is_file() and path.resolve().is_relative_to(top):
            batch.add_document(name, read_text(path, encoding))


def quote_in(batch: Batch, name: str, text: str, start: int) -> Quote:
    """A quote of one of the batch's documents, or else of one that the corpus has."""
    if name in batch.documents:
        return Quote(clean(text), name, verified_start(batch.documents[name], text, start))
    return Quote(clean(text), name, None if start < 0 else start)
