"""LegalBench-RAG: `benchmarks/*.json` with spans into the files under `corpus/`."""

from collections.abc import Callable

from goldspan.core.model.record import validate
from goldspan.features.exchange.formats.cells import Shape
from goldspan.features.exchange.formats.incoming import (
    Batch,
    ImportRequest,
    Quote,
    only_file,
    quote_in,
    read_folder,
)
from goldspan.services.repository.document_names import DocumentNames
from goldspan.services.tables.reader import Row
from goldspan.services.tables.text_lines import read_json


class _Snippet(Shape):
    file_path: str
    span: tuple[int, int]
    answer: str | None = None


class _Test(Shape):
    query: str
    snippets: list[_Snippet]


class _File(Shape):
    tests: list[_Test]


def read(request: ImportRequest) -> Batch:
    """Reads the benchmarks, and the folders of the corpus that they cite."""
    top, batch = request.path.resolve(), Batch()
    paths = sorted(request.path.glob("benchmarks/*.json")) or sorted(request.path.glob("*.json"))
    for folder in [top, *top.parents][: 2 if top.is_dir() else 3]:
        if not batch.documents:
            read_folder(batch, folder / "corpus", request.encoding)
    find = DocumentNames(batch.documents).find
    for path in paths or [only_file(request.path, "*.json")]:
        for test in validate(_File, read_json(path, request.encoding), file=path).tests:
            quotes = [[_quote(batch, snippet, find)] for snippet in test.snippets]
            batch.add(Row(str(path), 0, {"question": test.query}, {}), quotes, data_source="public")
    # The four benchmarks share one corpus, with a folder each.
    cited = {_folder(entry[0].document) for question in batch.questions for entry in question.evidence}
    batch.documents = {name: text for name, text in batch.documents.items() if _folder(name) in cited}
    return batch


def _quote(batch: Batch, snippet: _Snippet, find: Callable[[str], str | None]) -> Quote:
    name, (start, end) = find(snippet.file_path) or snippet.file_path, snippet.span
    if snippet.answer:
        return quote_in(batch, name, snippet.answer, start)
    if 0 <= start < end <= len(text := batch.documents.get(name, "")):
        return Quote(text[start:end], name, start)
    return Quote(f"{name} {start}-{end}", fault="no file under corpus/ beside the benchmark has this span")


def _folder(name: str) -> str:
    return name.rpartition("/")[0]
