"""Chroma's chunking evaluation: a CSV of questions with character spans, and `corpora/` beside it."""

from goldspan.features.exchange.formats.cells import Shape, shaped
from goldspan.features.exchange.formats.incoming import (
    UNSTATED_LABELLER,
    Batch,
    ImportRequest,
    only_file,
    quote_in,
    read_folder,
)
from goldspan.services.repository.document_names import DocumentNames
from goldspan.services.tables.reader import Columns

_COLUMNS = Columns(
    {"id": [], "question": [], "answer": [], "references": [], "corpus_id": []},
    required=["question", "references", "corpus_id"],
)


class _Reference(Shape):
    content: str
    start_index: int = -1


class _Cells(Shape):
    references: tuple[_Reference, ...] = ()


def read(request: ImportRequest) -> Batch:
    """Reads the questions, and the documents in the folder beside them."""
    path, batch = only_file(request.path, "questions*.csv", "*.csv"), Batch(notes=[UNSTATED_LABELLER])
    for name in ("corpora", "corpus"):
        if not batch.documents:
            read_folder(batch, path.parent / name, request.encoding)
    names = DocumentNames(batch.documents)
    for row in request.rows(path, _COLUMNS):
        name = names.find(row.text("corpus_id")) or row.text("corpus_id")
        references = shaped(_Cells, row).references
        quotes = [[quote_in(batch, name, one.content, one.start_index)] for one in references]
        batch.add(row, quotes, data_source="public")
    return batch
