"""The remap stage: resolved testsets, the review queue and their metrics."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import get_args

from goldspan.core.model.errors import InputError
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.record import json_line
from goldspan.core.model.verdict import Judged, NewTextKind, Verdict
from goldspan.core.text.messages import counted
from goldspan.features.review import review_queue
from goldspan.services.manifest.parquet import Manifest
from goldspan.services.repository.corpus import text_digest
from goldspan.services.repository.files import write_atomically
from goldspan.services.repository.project import Project
from goldspan.services.testset.files import load_testsets
from goldspan.services.testset.remarks import remarks
from goldspan.services.testset.resolve import Resolved, attach_chunks, judge_items

_MOST_NAMED = 5


@dataclass(frozen=True)
class Tally:
    """One testset's counts. Retired items are left out."""

    items: int
    ok: int
    review: int
    stale_alternatives: int
    verdicts: dict[Verdict, int]
    leads: int = 0
    """How many of the items that are ok have a lead."""

    def __str__(self) -> str:
        verdicts = ", ".join(f"{count:,} {verdict}" for verdict, count in self.verdicts.items() if count)
        line = f"{counted(self.items, 'item')}, {self.ok:,} ok, {self.review:,} to review"
        line += f", {self.leads:,} with new text" if self.leads else ""
        stale = (
            f"; {counted(self.stale_alternatives, 'stale alternative')}" if self.stale_alternatives else ""
        )
        return f"{line} (evidence: {verdicts}{stale})" if verdicts else line


@dataclass(frozen=True)
class NamedPassage:
    """The best new passage of an item. It quotes nothing, since logs are public and the holdout is not."""

    id: str
    testset: str
    doc_id: str
    start_char: int
    end_char: int
    kind: NewTextKind
    reason: str


def named_passages(judged: Iterable[Judged]) -> list[NamedPassage]:
    """Names each item's best new passage, conflicts first."""
    named = (
        NamedPassage(one.entry.item.id, one.entry.testset, *best.place, best.kind, best.reason)
        for one in judged
        for best in one.new_text[:1]
    )
    return sorted(named, key=lambda one: (one.kind != "conflict", one.testset, one.id))


def new_text_lines(named: Sequence[NamedPassage]) -> list[str]:
    """Gives the first few of them a line each."""
    lines = [f"  {one.id}: new text in {one.doc_id}: {one.reason}" for one in named[:_MOST_NAMED]]
    return lines + ([f"  and {len(named) - _MOST_NAMED:,} more"] if len(named) > _MOST_NAMED else [])


@dataclass(frozen=True)
class RemapResult:
    """Each testset's counts. Its text is what the `remap` stage prints."""

    testsets: dict[str, Tally]
    remarks: dict[str, str] = field(default_factory=dict)
    """By document, what has changed that needs no review, such as its date line."""
    new_text: Sequence[NamedPassage] = ()

    def __str__(self) -> str:
        lines = [f"{name}: {tally}" for name, tally in self.testsets.items()]
        lines += [
            f"corpus/{doc_id} {remark}. Its items stay as they are."
            for doc_id, remark in self.remarks.items()
        ]
        lines += new_text_lines(self.new_text)
        if any(tally.review or tally.leads for tally in self.testsets.values()):
            lines.append("See why with `goldspan review list`.")
        return "\n".join(lines)


def remap(root: Path | str = ".", progress: Progress = no_progress) -> RemapResult:
    """Writes `resolved/<name>.jsonl` and `review_queue.jsonl` under `manifests/`."""
    project = Project.open(root)
    folder = project.tree.locate("manifests")
    testsets, manifest = load_testsets(project), Manifest(folder)
    judged = judge_items(
        project, (entry for testset in testsets for entry in testset), progress, embeddings=True
    )
    _require_current(project, manifest, judged)
    resolved: dict[str, list[Resolved]] = {testset.name: [] for testset in testsets}
    for one in attach_chunks(judged, manifest.chunks_of):
        resolved[one.judged.entry.testset].append(one)
    for name, rows in resolved.items():
        write_atomically(folder / f"resolved/{name}.jsonl", resolved_lines(rows))
    queue = "".join(json_line(asdict(row)) for row in review_queue(judged))
    write_atomically(folder / "review_queue.jsonl", queue)
    tallies = {name: tally([one.judged for one in rows]) for name, rows in resolved.items()}
    result = RemapResult(tallies, remarks(judged), named_passages(judged))
    write_atomically(folder / "metrics/remap.json", json.dumps(asdict(result)["testsets"], indent=2) + "\n")
    return result


def resolved_lines(resolved: list[Resolved]) -> str:
    """The content of a resolved testset's file, sorted by id."""
    return "".join(json_line(one.row()) for one in sorted(resolved, key=lambda one: one.judged.entry.item.id))


def tally(judged: list[Judged]) -> Tally:
    """Counts a testset's items by state, and their spans by verdict."""
    live = [one for one in judged if one.entry.item.status != "retired"]
    verdicts = Counter(anchor.verdict for one in live for anchors in one.anchors for anchor in anchors)
    stale = sum(len(one.stale_alternatives) for one in live)
    review = sum(one.state == "review" for one in live)
    return Tally(
        len(live),
        len(live) - review,
        review,
        stale,
        {name: verdicts[name] for name in get_args(Verdict)},
        sum(one.waits for one in live) - review,
    )


def _require_current(project: Project, manifest: Manifest, judged: list[Judged]) -> None:
    """Offsets into today's text must never be read against the chunks of another text."""
    corpus, digests = project.corpus, manifest.text_digests
    cited = {a.place.doc_id for one in judged for anchors in one.anchors for a in anchors if a.place}
    differing = set(digests).symmetric_difference(corpus.doc_ids) or {
        doc_id for doc_id in cited if text_digest(corpus.text(doc_id)) != digests[doc_id]
    }
    if differing:
        cause, file = "has changed since the manifest was built", f"corpus/{min(differing)}"
        raise InputError.of("stale-manifest", cause, "Run `goldspan repro`.", file=file)
