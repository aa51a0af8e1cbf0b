"""`import chunks`: a dump's chunks for the `external` strategy, and the documents rebuilt from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from goldspan.core.chunking.external import OwnChunk, place_chunks
from goldspan.core.chunking.rebuild import rebuild
from goldspan.core.chunking.settings import ChunkingSettings
from goldspan.core.matching.search import searchable
from goldspan.core.model.errors import InputError
from goldspan.core.model.record import json_line
from goldspan.core.text.messages import counted
from goldspan.features.exchange.documents import add_documents
from goldspan.features.exchange.formats.incoming import ImportRequest, clean, only_file
from goldspan.services.manifest.chunk_dumps import COLUMNS, by_document, read_dump
from goldspan.services.manifest.own_chunks import FOLDER, chunk_document_finder
from goldspan.services.repository.corpus import Corpus
from goldspan.services.repository.document_names import portable_doc_id, without_shared_folder
from goldspan.services.repository.project import Project
from goldspan.services.testset.edit import editing


@dataclass
class ImportedChunks:
    """What an import of a team's own chunks did."""

    chunks: int
    file: str
    """Where the `external` strategy reads them."""
    documents: list[str] = field(default_factory=list)
    """Rebuilt and written to the corpus."""
    kept: list[str] = field(default_factory=list)
    """Documents that the corpus had already."""
    unplaced: list[str] = field(default_factory=list)
    """Chunks that a kept document does not hold."""
    notes: list[str] = field(default_factory=list)


def import_chunks(project: Project, request: ImportRequest, replace: bool = False) -> ImportedChunks:
    """Brings in a dump of the team's own chunks.

    Only with `replace` is a document, or an earlier dump of the same name, overwritten.
    """
    path, corpus = only_file(request.path, "*.jsonl", "*.parquet", "*.json"), project.corpus
    dumped = list(read_dump(path, request.encoding, COLUMNS.mapped(request.columns)))
    grouped = by_document(dumped, chunk_document_finder(corpus))
    if not grouped:
        raise InputError.of("no-chunks", "contains no chunks", "Write the dump again.", file=path)
    short = without_shared_folder(grouped)
    if len(set(short.values())) == len(short):
        grouped = {short[name]: chunks for name, chunks in grouped.items()}
    in_place = path.resolve().is_relative_to(project.root / FOLDER)
    copy = f"{FOLDER}/{portable_doc_id(path.stem).removesuffix('.txt')}.jsonl"
    result = ImportedChunks(sum(map(len, grouped.values())), str(path) if in_place else copy)
    with editing(project) as edit:
        rebuilt = {}
        for name, chunks in grouped.items():
            lost = _unplaced(corpus, name, chunks) if name in corpus else None
            if lost == [] or (lost and corpus.readers.is_own_text(name) and not replace):
                result.kept.append(name)
                result.unplaced += lost
            elif lost and corpus.readers.is_own_text(name):
                edit.write(corpus.path(name), _text(chunks))
            else:
                rebuilt[name] = _text(chunks)
        doc_ids = add_documents(project, edit, rebuilt, path.stem)
        if not in_place:
            edit.write(copy, "".join(_lines(doc_ids.get(name, name), own) for name, own in grouped.items()))
            if not replace and project.tree.read(copy) not in (None, edit.contents[copy]):
                remedy = "Give --replace if this dump supersedes it, or else give this one another name."
                raise InputError.of("exists", "contains other chunks", remedy, file=copy)
    result.documents = sorted(file.removeprefix("corpus/") for file in edit.changed if file != copy)
    result.notes = _notes(project, result, [name for name in rebuilt if name in corpus])
    if unnamed := sum(not chunk.chunk_id for chunk in dumped):
        result.notes.append(
            f"No id was found for {counted(unnamed, 'chunk')}, so each got a hash of its text. "
            "If the dump has ids, name their field with --column id=NAME."
        )
    if result.documents and any(chunk.may_be_shuffled for chunk in dumped):
        result.notes.append(
            "Chunks with random ids and no `position` or `start_char` were joined in the file's order, "
            "which a vector store does not keep. Read a rebuilt document before you rely on it."
        )
    return result


def _unplaced(corpus: Corpus, doc_id: str, chunks: Sequence[OwnChunk]) -> list[str]:
    document = searchable(corpus, doc_id) if corpus.reading else None
    places = zip(chunks, place_chunks(corpus.text(doc_id), chunks, document), strict=True)
    return [one.chunk_id for one, place in places if (not place or place.share < 1) and one.text.strip()]


def _text(chunks: Sequence[OwnChunk]) -> str:
    return clean(rebuild(chunks)).removesuffix("\n") + "\n"


def _lines(doc_id: str, chunks: Sequence[OwnChunk]) -> str:
    rows = (
        {"chunk_id": one.chunk_id, "doc_id": doc_id, "start_char": one.start, "text": one.text}
        for one in chunks
    )
    return "".join(map(json_line, rows))


def _notes(project: Project, result: ImportedChunks, originals: list[str]) -> list[str]:
    notes = []
    if result.unplaced:
        lost = counted(len(result.unplaced), "chunk")
        notes.append(
            f"The corpus's own documents lack {lost}, such as {result.unplaced[0]}. --replace rebuilds them."
        )
    if originals:
        notes.append(
            f"Your parser's text is now beside {counted(len(originals), 'original')}, "
            f"such as {originals[0]}. "
            "List those under `corpus.exclude` in params.yaml."
        )
    if project.settings(ChunkingSettings).strategy != "external":
        notes.append(
            "To resolve evidence to these chunks' ids, set `chunking.strategy: external` in params.yaml."
        )
    return notes
