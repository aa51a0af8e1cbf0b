"""The team's own chunks: the files under `chunks/`, matched to the documents of the corpus."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from goldspan.core.chunking.external import OwnChunk
from goldspan.core.chunking.settings import ChunkingSettings
from goldspan.core.model.errors import InputError
from goldspan.services.repository.corpus import Corpus
from goldspan.services.repository.project import Project

if TYPE_CHECKING:
    from goldspan.services.manifest.chunk_dumps import DumpedChunk

FOLDER = "chunks"


@dataclass(frozen=True)
class OwnChunks:
    """The team's own chunks, by the document that they belong to."""

    by_document: dict[str, tuple[OwnChunk, ...]]
    strays: list[tuple[str, str]]
    """The id and document of each chunk whose document the corpus lacks."""

    def unplaced_rows(self, not_whole: Iterable[tuple[str, str, float]]) -> list[dict[str, Any]]:
        """Makes the rows of `unplaced/chunks.jsonl`, from chunks' ids, documents and shares placed."""
        rows: list[dict[str, Any]] = []
        for chunk_id, doc_id, share in not_whole:
            reason = "only a part of its text is placed" if share else "its text is not in the document"
            rows.append({"chunk_id": chunk_id, "doc_id": doc_id, "reason": reason})
            rows[-1] |= {"share": share} if share else {}
        reason = "no document of the corpus has this name, or several do"
        return rows + [{"chunk_id": name, "doc_id": doc_id, "reason": reason} for name, doc_id in self.strays]


def own_chunks(project: Project) -> OwnChunks:
    """Reads the files under `chunks/`. The result is empty unless the strategy is `external`."""
    if project.settings(ChunkingSettings).strategy != "external":
        return OwnChunks({}, [])
    from goldspan.services.manifest.chunk_dumps import by_document

    corpus = project.corpus
    dumped = (chunk for path in _files(project) for chunk in _read(project, path))
    grouped = by_document(dumped, chunk_document_finder(corpus))
    strays = [(chunk.chunk_id, name) for name, own in grouped.items() if name not in corpus for chunk in own]
    return OwnChunks({name: own for name, own in grouped.items() if name in corpus}, sorted(strays))


def document_finder(corpus: Corpus) -> Callable[[str], str | None]:
    """Makes a function that finds a document by another tool's path or name, or a sidecar's id or URL."""
    from goldspan.services.repository.document_names import DocumentNames

    names = DocumentNames(corpus.doc_ids)
    sidecars = ((doc_id, corpus.sidecar(doc_id)) for doc_id in corpus.doc_ids)
    declared = {name: doc_id for doc_id, own in sidecars for name in (own.source_id, own.url) if name}
    return cache(lambda name: declared.get(name) or names.find(name))


def chunk_document_finder(corpus: Corpus) -> Callable[[tuple[str, ...]], str]:
    """Makes a function that gives the document for a chunk's names.

    That is the document of the first name that the corpus knows, or else the first name as it is.
    """
    find = document_finder(corpus)
    return cache(lambda names: next(filter(None, map(find, names)), names[0]))


def _files(project: Project) -> list[str]:
    from goldspan.services.tables.reader import SUFFIXES

    paths = [f"{FOLDER}/{name}" for name in project.files.under(FOLDER)]
    paths = [path for path in paths if "/." not in path and "/~$" not in path]
    for pointer in paths:
        if pointer.endswith(".dvc") and not any(
            path.startswith(pointer[:-4]) for path in paths if path != pointer
        ):
            raise InputError.of("no-chunks", "is not pulled", "Run `dvc pull`.", file=pointer[:-4])
    dumps = [path for path in paths if PurePosixPath(path).suffix.lower() in SUFFIXES]
    if not dumps and project.corpus.doc_ids:
        remedy = (
            "Put your chunks there as JSONL or Parquet, run `goldspan import chunks FILE`, or `dvc pull`."
        )
        raise InputError.of(
            "no-chunks", "contains no chunks, but the strategy is `external`", remedy, file=FOLDER
        )
    return dumps


def _read(project: Project, path: str) -> Iterator["DumpedChunk"]:
    from goldspan.services.manifest.chunk_dumps import read_dump, read_format_1_dump

    read = read_format_1_dump if project.format_version == 1 else read_dump
    with ExitStack() as stack:
        if project.files is project.tree:
            local = project.tree.locate(path)
        else:
            local = Path(stack.enter_context(TemporaryDirectory())) / f"dump{PurePosixPath(path).suffix}"
            local.write_bytes(project.files.read(path) or b"")
        try:
            yield from (chunk._replace(file=path) for chunk in read(local))
        except InputError as error:
            remedies = {"encoding": "Save it as UTF-8."}
            raise InputError(
                replace(fault, file=path, remedy=remedies.get(fault.code, fault.remedy))
                for fault in error.findings
            ) from None
