"""`export`: items, a spreadsheet for experts, or chunks."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from goldspan.core.chunking.ids import chunk_uuid
from goldspan.core.model.chunk import Chunk
from goldspan.core.model.errors import InputError
from goldspan.core.model.verdict import Judged
from goldspan.features.exchange.formats import writer
from goldspan.features.exchange.formats.outgoing import ExportSet, GoldItem
from goldspan.features.exchange.formats.table import write_sheet
from goldspan.services.manifest.build import current_manifest
from goldspan.services.manifest.chunker import live_chunks
from goldspan.services.repository.files import TEMPORARY_SUFFIX
from goldspan.services.repository.project import Project
from goldspan.services.tables.writer import write_rows
from goldspan.services.testset.files import load_testset
from goldspan.services.testset.resolve import Resolved, attach_chunks, judge_items

_CHUNK_COLUMNS = ("chunk_id", "chunk_uuid", "doc_id", "clause", "start_char", "end_char", "scopes", "text")
_PEOPLES_FOLDERS = ("corpus", "testsets")


@dataclass
class Exported:
    """What an export wrote, and the ids that it left out for each reason."""

    path: str
    written: int
    unit: str = "item"
    left_out: dict[str, list[str]] = field(default_factory=dict)
    """Item ids by reason."""


def export_items(project: Project, name: str, form: str, path: Path, holdout: bool = False) -> Exported:
    """Writes a testset in another tool's format.

    Only ready items that hold today are gold. A `table` is for editing, so it has the others too.
    """
    result, judged = Exported(str(path), 0), []
    for one in judge_items(project, sorted(load_testset(project, name), key=lambda entry: entry.item.id)):
        if one.entry.split == "holdout" and not holdout:
            reason = "in the holdout (--holdout includes it)"
        else:
            reason = "" if form == "table" else _why_not_gold(one)
        if reason:
            result.left_out.setdefault(reason, []).append(one.entry.item.id)
        else:
            judged.append(one)
    with _staged(project, path) as target:
        if form == "table":
            write_sheet([(one.entry.item, one.state) for one in judged], target)
            result.written = len(judged)
            return result
        items = list(map(_gold, attach_chunks(judged, live_chunks(project))))
        gold = ExportSet(name, items, partial(_chunks, project))
        written = set(writer(form).write(gold, target))
    result.written = len(written)
    if without := [item_id for item_id in gold.ids if item_id not in written]:
        result.left_out["with no relevant chunk"] = without
    return result


def export_chunks(project: Project, path: Path) -> Exported:
    """Writes today's chunks with their text."""
    result = Exported(str(path), 0, "chunk")

    def rows() -> Iterator[dict[str, object]]:
        for chunk, text in _chunks(project):
            result.written += 1
            scopes = list(project.corpus.scopes(chunk.doc_id))
            yield chunk._asdict() | {"chunk_uuid": chunk_uuid(chunk.chunk_id), "scopes": scopes, "text": text}

    with _staged(project, path) as target:
        write_rows(target, rows(), (".jsonl", ".parquet", ".json", ".csv"), _CHUNK_COLUMNS)
    return result


def _why_not_gold(judged: Judged) -> str:
    if (status := judged.entry.item.status) != "ready":
        return status
    return "under review" if judged.state == "review" else ""


def _gold(resolved: Resolved) -> GoldItem:
    entry = resolved.judged.entry
    if entry.item.expected_behavior == "refuse":
        return GoldItem(entry.item, entry.split, [], [], [])
    held = [[(a.place, a.text) for a in anchors if a.place] for anchors in resolved.judged.gold]
    overlapping = (chunk.chunk_id for spans in held for place, _ in spans for chunk in resolved.chunks[place])
    passages = [(place.doc_id, text) for spans in held for place, text in spans[:1]]
    cover = [chunk.chunk_id for chunk in resolved.cover]
    return GoldItem(entry.item, entry.split, passages, cover, list(dict.fromkeys(overlapping)))


def _chunks(project: Project) -> Iterator[tuple[Chunk, str]]:
    for chunk in current_manifest(project):
        yield chunk, project.corpus.text(chunk.doc_id)[chunk.start_char : chunk.end_char]


@contextmanager
def _staged(project: Project, path: Path) -> Iterator[Path]:
    """A place to write a file or a folder, whose files move to `path` once all are whole."""
    real = path.resolve()
    if any(real.is_relative_to(project.root / folder) for folder in _PEOPLES_FOLDERS):
        remedy = "Choose a path outside corpus/ and testsets/."
        raise InputError.of("usage", "an export may not be written here", remedy, file=path)
    real.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(TEMPORARY_SUFFIX, ".", real.parent) as folder:
        yield Path(folder, real.name)
        for file in [file for file in Path(folder).rglob("*") if file.is_file()]:
            target = real.parent / file.relative_to(folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                file.replace(target)
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(target)) from None
