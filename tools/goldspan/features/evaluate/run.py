"""`run`: ask a system every question of a split."""

import re
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from goldspan.core.model.chunk import Chunk
from goldspan.core.model.errors import Finding, InputError
from goldspan.core.model.evidence import quote_digest
from goldspan.core.model.item import Item, Split
from goldspan.core.model.record import digest_of, json_line
from goldspan.core.model.run import Passage, PassageReference, Reply
from goldspan.features.evaluate import bm25
from goldspan.features.evaluate.asking import NOT_ASKED, ask_all, kept_replies
from goldspan.features.evaluate.cases import ScoringSet, ready_entries
from goldspan.features.evaluate.history import keep_run
from goldspan.features.evaluate.mapping import empty_fields, unsent_fields
from goldspan.features.evaluate.results import RUNS
from goldspan.features.evaluate.score import scoring_settings
from goldspan.features.evaluate.settings import RunSettings
from goldspan.features.evaluate.systems import (
    System,
    address_of,
    http_system,
    is_endpoint,
    python_system,
    reporting_failures,
)
from goldspan.services.repository.files import write_atomically
from goldspan.services.repository.journal import exclusive
from goldspan.services.repository.project import PARAMS
from goldspan.services.testset.releases import chunking_settings


@dataclass(frozen=True)
class RunOutcome:
    """Where a run was written, and which questions got no reply."""

    path: str
    system: str
    replies: int
    resumed: int
    """How many of them an unfinished run had got."""
    failures: dict[str, str]
    warnings: tuple[Finding, ...] = ()


@dataclass(frozen=True)
class NamedSystem:
    """A system that the caller holds already, where the command line has only its name."""

    name: str
    ask: System


def run_system(
    scoring_set: ScoringSet,
    system: str | NamedSystem | None = None,
    output: Path | None = None,
    fresh: bool = False,
    concurrency: int | None = None,
) -> RunOutcome:
    """Asks the system every ready question of the split, and writes the run file."""
    project, settings = scoring_set.project, scoring_set.project.settings(RunSettings).with_preset
    if "://" in settings.system:
        remedy = "Write `system: http`, and put the address in GOLDSPAN_SYSTEM_URL."
        raise InputError.of("schema", "`run.system` is an address", remedy, file=PARAMS)
    system = system or settings.system
    settings = settings.model_copy(update={"concurrency": concurrency or settings.concurrency})
    if isinstance(system, NamedSystem):
        name, address = system.name, f"function {system.name}"
    else:
        name, address = "http" if is_endpoint(system) else system, address_of(system)
    items = [entry.item for entry in ready_entries(scoring_set.testset, scoring_set.split)]
    path = output or project.tree.locate(f"{RUNS}/{file_stem(scoring_set, name)}.jsonl")
    if system == bm25.NAME:
        _write(scoring_set, path, name, bm25_replies(scoring_set, items).values())
        return RunOutcome(str(path), name, len(items), 0, {})
    mapped = isinstance(system, str) and is_endpoint(system) and bool(settings.request or settings.reply)
    asked = [address, scoring_set.testset.name, scoring_set.split, scoring_set.manifest.digest]
    key = digest_of([*asked, settings.request, settings.reply] if mapped else asked)[:24]
    journal = project.state("runs") / f"{key}.jsonl"
    with exclusive(journal.with_suffix(".lock")):
        if fresh:
            journal.unlink(missing_ok=True)
        kept = kept_replies(journal, items)
        waiting = [item for item in items if item.id not in kept]
        with _connected(system, settings, project.root) as ask:
            new, failures = ask_all(ask, waiting, journal, settings.concurrency, scoring_set.progress)
        if not (replies := kept | new):
            item_id = min(failures, key=lambda item_id: failures[item_id] is NOT_ASKED)
            remedy = (
                "No question got a reply. A system is given one object with `id`, `question`, `history` "
                "and `asker`, and returns one with `retrieved`. For an endpoint with other fields, "
                "set `run.preset`, or `run.request` and `run.reply` in params.yaml."
            )
            raise InputError.of("system-failed", failures[item_id], remedy, item_id=item_id)
        _write(scoring_set, path, name, replies.values())
        if not failures:
            journal.unlink()
    warnings = (*empty_fields(settings, replies.values()), *unsent_fields(settings, items)) if mapped else ()
    return RunOutcome(str(path), name, len(replies), len(kept), failures, warnings)


def _connected(
    system: str | NamedSystem, settings: RunSettings, root: Path
) -> AbstractContextManager[System]:
    if isinstance(system, NamedSystem):
        return nullcontext(reporting_failures(system.ask))
    return http_system(system, settings) if is_endpoint(system) else python_system(system, root)


def bm25_replies(scoring_set: ScoringSet, items: Sequence[Item]) -> dict[str, Reply]:
    """Asks the built-in search, as deep as the highest rank that is scored."""
    depth = max(scoring_settings(scoring_set.project).ranks)
    return bm25.retrieve(scoring_set.project, scoring_set.manifest, items, depth, scoring_set.progress)


def file_stem(scoring_set: ScoringSet, system: str) -> str:
    """Names the files of a system's run and result on this split."""
    return "-".join([re.sub(r"\W+", "-", system).strip("-"), scoring_set.testset.name, scoring_set.split])


def split_options(testset: str, split: Split) -> str:
    """Spells the options that a command needs for this split, each after a space."""
    return f" --testset {testset}" * (testset != "main") + f" --split {split}" * (split != "dev")


def _write(scoring_set: ScoringSet, path: Path, system: str, replies: Iterable[Reply]) -> None:
    """Bare ids get their spans, so that the run still means the same once the chunking has changed."""
    replies = sorted(replies, key=lambda reply: reply.id)
    passages = {given for reply in replies for given in (*reply.retrieved, *(reply.citations or ()))}
    names = {given: name for given in passages if (name := _bare_id(given))}
    chunks = scoring_set.manifest.lookup(set(names.values()))
    spans = {
        name: _spelled(scoring_set, chunk)
        for name, chunk in sorted(chunks.items(), key=lambda one: one[1].place)
    }

    def row(reply: Reply) -> dict[str, object]:
        fields = reply.model_dump(mode="json", exclude_unset=True) | {"system": system}
        for name, given in (("retrieved", reply.retrieved), ("citations", reply.citations)):
            if given:
                fields[name] = [
                    spans.get(names.get(one, ""), own) for one, own in zip(given, fields[name], strict=True)
                ]
        return fields

    rows = [row(reply) for reply in replies]
    rows[0]["made_with_chunking"] = chunking_settings(scoring_set.project)
    lines = "".join(map(json_line, rows))
    write_atomically(path, lines)
    keep_run(scoring_set.project, lines, system, scoring_set.testset.name, scoring_set.split, len(rows))


def _bare_id(given: PassageReference) -> str | None:
    if isinstance(given, Passage):
        return given.chunk_id if given.text is None and given.span is None else None
    return given


def _spelled(scoring_set: ScoringSet, chunk: Chunk) -> dict[str, object]:
    text = scoring_set.project.corpus.text_at(chunk.place)
    return {"chunk_id": chunk.chunk_id, **chunk.place._asdict(), "text_digest": quote_digest(text)}
