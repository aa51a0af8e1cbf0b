"""Remembering which spans hold in their own documents, so that an edit costs only what it touches.

Such a verdict depends on the span, its document and goldspan's code, and on nothing else.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from xxhash import xxh3_128_hexdigest

from goldspan.core.model.chunk import Place
from goldspan.core.model.evidence import Span
from goldspan.core.model.progress import Progress
from goldspan.core.model.verdict import Anchor
from goldspan.services.engine import engine_version
from goldspan.services.repository.files import write_atomically
from goldspan.services.repository.project import Project

# Those of other branches and other testsets are kept too, up to this number.
_OTHERS_KEPT = 50_000


def current_anchors(project: Project, spans: Sequence[Span], progress: Progress) -> list[Anchor]:
    """Gives each span its verdict, in order, and works out only those that are not remembered."""
    if not spans:
        return []
    folder = project.cache("anchors")
    keys, rows = _keys(project, spans, folder), _load(folder / "held.json")
    anchors = {n: _anchor(spans[n], rows[key]) for n, key in enumerate(keys) if key in rows}
    if unknown := [number for number in range(len(spans)) if number not in anchors]:
        from goldspan.core.anchoring.verdicts import anchor_spans

        found = anchor_spans([spans[number] for number in unknown], project.corpus, progress)
        anchors.update(zip(unknown, found, strict=True))
        if new := {keys[number]: row for number in unknown if (row := _row(anchors[number]))}:
            used = new | {key: rows[key] for key in keys if key in rows}
            with suppress(OSError):  # The verdicts are right without it.
                kept = used | dict(islice(rows.items(), _OTHERS_KEPT))
                write_atomically(folder / "held.json", json.dumps(kept))
    return [anchors[number] for number in range(len(spans))]


def _keys(project: Project, spans: Sequence[Span], folder: Path) -> list[str]:
    # Git cannot set this time, so verdicts that somebody has put into a pull request are never believed.
    made_here = (folder.parent / ".gitignore").lstat().st_ctime_ns if _is_kept(folder) else 0
    corpus, made_by = project.corpus, f"{engine_version()} {made_here}"
    fingerprint = cache(lambda doc_id: corpus.fingerprint(doc_id) if doc_id in corpus else "")
    texts = (f"{made_by} {fingerprint(span.doc_id)} {span.model_dump_json()}" for span in spans)
    return [xxh3_128_hexdigest(text.encode()) for text in texts]


def _is_kept(folder: Path) -> bool:
    """Whether the folder is the repository's own, and not the passing one of a read-only checkout."""
    return (folder.parent / ".gitignore").exists()


def _load(path: Path) -> dict[str, list[Any]]:
    with suppress(OSError, ValueError):
        if isinstance(rows := json.loads(path.read_bytes()), dict):
            return rows
    return {}


def _row(anchor: Anchor) -> list[Any] | None:
    """What is stored of an anchor, if it holds in its own document and the row gives it back whole."""
    if not (anchor.holds and anchor.place):
        return None
    text = None if anchor.text == anchor.span.quote else anchor.text
    row = [anchor.verdict, *anchor.place[1:], text, anchor.remark, anchor.renumbered]
    return row if _anchor(anchor.span, row) == anchor else None


def _anchor(span: Span, row: list[Any]) -> Anchor:
    verdict, start, end, text, remark, renumbered = row
    return Anchor(
        span,
        verdict,
        Place(span.doc_id, start, end),
        span.quote if text is None else text,
        remark=remark,
        renumbered=tuple((tuple(old), tuple(new)) for old, new in renumbered),
    )
