"""What an import or an export did, as text."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from goldspan.core.text.messages import counted, first_few
from goldspan.features.exchange.formats.incoming import LeftOut

if TYPE_CHECKING:
    from goldspan.features.exchange.export import Exported
    from goldspan.features.exchange.import_chunks import ImportedChunks
    from goldspan.features.exchange.report import Imported

_ROWS_SHOWN = 10


def imported_text(result: "Imported") -> str:
    """Renders what became of the rows of an import."""
    drafts = f" ({counted(len(result.drafts), 'draft')})" if result.drafts else ""
    others: dict[str, Sequence[object]] = {
        "updated": result.updated,
        "already there": result.known,
        "left out": result.left_out,
        "refused": result.refused,
    }
    counts = "".join(f", {len(rows):,} {label}" for label, rows in others.items() if rows)
    lines = [
        f"{counted(result.rows, 'row')}: {len(result.added):,} added to {result.testset}{drafts}{counts}"
    ]
    lines += [f"{counted(len(result.documents), 'document')} added to corpus/"] if result.documents else []
    lines += _listed("Quote not found", result.unanchored, _ROWS_SHOWN)
    lines += _listed("Left out", result.left_out, _ROWS_SHOWN)
    lines += _listed("Refused", result.refused, len(result.refused))
    lines += _listed("To check", result.remarks, _ROWS_SHOWN)
    if result.drafts:
        lines.append(
            "Drafts wait in the inbox. Complete them with `goldspan prelabel` or `goldspan export table`."
        )
    return "\n".join(lines + result.notes + ["This was a dry run, so nothing was written."] * result.dry_run)


def imported_chunks_text(result: "ImportedChunks") -> str:
    """Renders what an import of chunks did."""
    documents = f"{counted(len(result.documents), 'document')} rebuilt in corpus/, {len(result.kept):,} kept"
    return "\n".join([f"{counted(result.chunks, 'chunk')} in {result.file}; {documents}", *result.notes])


def exported_text(result: "Exported") -> str:
    """Renders what an export wrote and left out."""
    lines = [f"Left out {counted(len(ids), 'item')}: {reason}" for reason, ids in result.left_out.items()]
    lines += [
        f"This format has no place for the {name} of {counted(len(ids), 'item')}: {first_few(ids)}"
        for name, ids in result.not_carried.items()
    ]
    return "\n".join([f"Wrote {counted(result.written, result.unit)} to {result.path}", *lines])


def _listed(title: str, rows: Sequence[LeftOut], most: int) -> Iterator[str]:
    if rows:
        yield f"{title}:"
    for row in rows[:most]:
        place = f"{row.file}:{row.line}" if row.line else row.file
        yield "  " + ": ".join(filter(None, (place, row.item_id, row.reason)))
    if len(rows) > most:
        yield f"  and {len(rows) - most:,} more; --format json lists all"
