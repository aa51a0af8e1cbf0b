"""The chunk ids that an upgrade changes."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from goldspan.core.model.errors import InputError
from goldspan.core.model.release import differences
from goldspan.services.manifest.chunker import Chunker, ChunkSource, prepare_chunking
from goldspan.services.repository.project import Project


@dataclass(frozen=True)
class ChangedChunks:
    """One document's chunk ids that go, that come, and that stay with another text."""

    doc_id: str
    removed: list[str]
    added: list[str]
    changed: list[str]


def changed_chunks(old: Project, new: Project, read_anew: Collection[str]) -> list[ChangedChunks]:
    """Cuts the documents whose text changes, and those that must now share the stem of their ids."""
    (old_chunker, before), (chunker, after) = prepare_chunking(old), prepare_chunking(new)
    found = []
    for doc_id, source in after.items():
        if doc_id not in read_anew and before.get(doc_id) == source:
            continue
        earlier: dict[str, str] = {}
        with suppress(InputError):  # The old format could not read it.
            earlier = _texts(old, old_chunker, before[doc_id]) if doc_id in before else {}
        if changes := differences(earlier, _texts(new, chunker, source)):
            kinds = (
                [name for name, own in changes if own == kind] for kind in ("removed", "added", "changed")
            )
            found.append(ChangedChunks(doc_id, *kinds))
    return found


def _texts(project: Project, chunker: Chunker, source: ChunkSource) -> dict[str, str]:
    text = project.corpus.text(source.doc_id)
    cuts = chunker.cut_from(project.corpus, source)
    return {name: text[start:end] for name, start, end in zip(cuts.ids, cuts.starts, cuts.ends, strict=True)}
