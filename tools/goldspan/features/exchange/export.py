"""`export`: items, a spreadsheet for experts, or chunks."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from goldspan.core.chunking.ids import chunk_uuid
from goldspan.core.model.chunk import Chunk
from goldspan.core.model.errors import warn_user
from goldspan.core.model.verdict import Judged
from goldspan.core.text.messages import counted
from goldspan.features.exchange.formats import writer
from goldspan.features.exchange.formats.outgoing import ExportSet, GoldItem, scored_parts
from goldspan.features.exchange.formats.table import write_sheet, write_template
from goldspan.features.exchange.unimported import has_unimported_edits
from goldspan.services.manifest.build import current_manifest
from goldspan.services.manifest.chunker import live_chunks
from goldspan.services.repository.files import TEMPORARY_SUFFIX, destination, keep_mode
from goldspan.services.repository.outputs import guard_output, remember_sheet
from goldspan.services.repository.project import Project
from goldspan.services.tables.writer import write_rows
from goldspan.services.testset.files import load_testset
from goldspan.services.testset.outlet_gate import OutletGate
from goldspan.services.testset.resolve import Resolved, attach_chunks, judge_items

_CHUNK_COLUMNS = ("chunk_id", "chunk_uuid", "doc_id", "clause", "start_char", "end_char", "scopes", "text")
_ONLY_IDS = ("qrels", "trec")
_WITH_ALL_CHUNKS = ("beir",)


@dataclass(frozen=True)
class Destination:
    """Where an export goes, and on what terms."""

    path: Path
    force: bool = False
    withhold: bool = False
    """Whether confidential text stays out."""

    def gate(self, project: Project) -> OutletGate:
        """A slip in the settings stops an export that must withhold. Any other then only warns."""
        return OutletGate.open(project) if self.withhold else OutletGate(project)


@dataclass
class Exported:
    """What an export wrote, and the ids that it left out for each reason."""

    path: str
    written: int
    unit: str = "item"
    left_out: dict[str, list[str]] = field(default_factory=dict)
    """Item ids by reason."""
    not_carried: dict[str, list[str]] = field(default_factory=dict)
    """For each field that the format has no place for, the written items that have it."""
    confidential: list[str] = field(default_factory=list)
    """The written items that hold confidential text."""


def export_items(project: Project, name: str, form: str, to: Destination, holdout: bool = False) -> Exported:
    """Writes a testset in another tool's format.

    Only ready items that hold today are gold. A `table` is for editing, so it has the others too.
    """
    result, judged, gate = Exported(str(to.path), 0), [], to.gate(project)
    for one in judge_items(project, sorted(load_testset(project, name), key=lambda entry: entry.item.id)):
        if one.entry.split == "holdout" and not holdout:
            reason = "in the holdout (--holdout includes it)"
        elif to.withhold and not gate.allows_item(one):
            reason = "confidential"
        else:
            reason = "" if form == "table" else _why_not_gold(one)
        if reason:
            result.left_out.setdefault(reason, []).append(one.entry.item.id)
        else:
            judged.append(one)
    by_id = {one.entry.item.id: one for one in judged}
    with _staged(project, name, to) as target:
        if form == "table":
            write_sheet([(one.entry.item, one.state) for one in judged], target)
            written = set(by_id)
        else:
            items = list(map(_gold, attach_chunks(judged, live_chunks(project))))
            written = set(writer(form).write(ExportSet(name, items, partial(_chunks, project, to)), target))
    result.written = len(written)
    for item_id in sorted(written) if form != "table" else ():
        for part in scored_parts(by_id[item_id].entry.item):
            if part not in writer(form).CARRIES:
                result.not_carried.setdefault(part, []).append(item_id)
    if without := [item_id for item_id in by_id if item_id not in written]:
        result.left_out["with no relevant chunk"] = without
    if not to.withhold and form not in _ONLY_IDS:
        result.confidential = [key for key in sorted(written) if not gate.allows_item(by_id[key])]
        doc_ids = project.corpus.doc_ids if form in _WITH_ALL_CHUNKS else []
        _warn_of_secrets(result, [doc_id for doc_id in doc_ids if not gate.allows_document(doc_id)])
    return result


def _warn_of_secrets(result: Exported, doc_ids: list[str]) -> None:
    counts = {"item": len(result.confidential), "document": len(doc_ids)}
    if held := " and ".join(counted(count, unit) for unit, count in counts.items() if count):
        remedy = "Mind where you send it, or export again with --withhold-confidential."
        warn_user("confidential", f"contains confidential text of {held}", remedy, file=result.path)


def export_template(project: Project, name: str, to: Destination) -> Exported:
    """Writes a blank sheet for new questions."""
    with _staged(project, name, to) as target:
        write_template(target)
    return Exported(str(to.path), 1, "blank sheet")


def export_chunks(project: Project, name: str, to: Destination) -> Exported:
    """Writes today's chunks with their text."""
    result = Exported(str(to.path), 0, "chunk")

    def rows() -> Iterator[dict[str, object]]:
        for chunk, text in _chunks(project, to):
            result.written += 1
            scopes = list(project.corpus.scopes(chunk.doc_id))
            yield chunk._asdict() | {"chunk_uuid": chunk_uuid(chunk.chunk_id), "scopes": scopes, "text": text}

    with _staged(project, name, to) as target:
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


def _chunks(project: Project, to: Destination) -> Iterator[tuple[Chunk, str]]:
    doc_ids = project.corpus.doc_ids
    allowed = set(filter(to.gate(project).allows_document, doc_ids) if to.withhold else doc_ids)
    manifest = current_manifest(project)
    for warning in manifest.warnings:
        warn_user(warning.code, warning.message, warning.remedy, file=warning.file)
    for chunk in (chunk for chunk in manifest if chunk.doc_id in allowed):
        yield chunk, project.corpus.text_at(chunk.place)


@contextmanager
def _staged(project: Project, name: str, to: Destination) -> Iterator[Path]:
    """A place to write a file or a folder, whose files move to their destination once all are whole."""
    has_edits = partial(has_unimported_edits, project, name)
    guard_output(to.path, force=to.force, project=project, has_edits=has_edits)
    real = destination(to.path)
    real.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(TEMPORARY_SUFFIX, ".", real.parent) as folder:
        yield Path(folder, real.name)
        for file in [file for file in Path(folder).rglob("*") if file.is_file()]:
            target = real.parent / file.relative_to(folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                keep_mode(target, file)
                file.replace(target)
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(target)) from None
    remember_sheet(project, to.path)
