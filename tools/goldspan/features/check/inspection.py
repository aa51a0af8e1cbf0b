"""The checks on one revision of one testset, in families that can each be run alone."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from goldspan.core.chunking.settings import ChunkingSettings
from goldspan.core.model.candidates import CANDIDATES_FILE, Prelabel
from goldspan.core.model.carried import CarriedDigest
from goldspan.core.model.entry import Entry, split_path
from goldspan.core.model.errors import FieldFinding, Finding
from goldspan.core.model.jsonl import parse_records
from goldspan.core.model.record import Record
from goldspan.core.model.release import enforced
from goldspan.core.model.reviews import REVIEWS_FILE, Review
from goldspan.core.model.snapshot import Snapshot
from goldspan.core.model.verdict import Judged
from goldspan.features.check.policy import Policy
from goldspan.features.check.rules import leakage
from goldspan.features.check.rules.contradictions import contradictions, is_multi_hop, may_fit_one_chunk
from goldspan.features.check.rules.coverage import coverage, coverage_problems, holdout_share, ready_in_inbox
from goldspan.features.check.rules.evidence import evidence_problems, new_text_problems
from goldspan.features.check.rules.form import unformatted_file, unformatted_line
from goldspan.features.check.rules.locks import holdout_changes
from goldspan.features.check.rules.privacy import personal_data
from goldspan.features.check.rules.problem import Problem, problem
from goldspan.services.manifest.chunker import live_chunks
from goldspan.services.repository.project import PARAMS, Project
from goldspan.services.testset.carried import CARRIED_FILE
from goldspan.services.testset.contents import TestsetContents
from goldspan.services.testset.files import testset_file
from goldspan.services.testset.releases import read_releases
from goldspan.services.testset.resolve import Verdicts, attach_chunks
from goldspan.services.testset.snapshots import SNAPSHOT_FILES

_OTHER_FILES: dict[str, type[Record]] = {
    CANDIDATES_FILE: Prelabel,
    REVIEWS_FILE: Review,
    **dict.fromkeys(SNAPSHOT_FILES, Snapshot),
    CARRIED_FILE: CarriedDigest,
}


@dataclass(frozen=True)
class Inspection:
    """One revision of a testset under one policy. Each public method is a family of checks."""

    testset: TestsetContents
    verdicts: Verdicts
    policy: Policy
    ids: Collection[str]
    """The items that are examined one by one."""
    fresh: Collection[str] = ()
    """The items that the change adds or edits."""

    @property
    def _examined(self) -> list[Entry]:
        return [entry for key, entry in self.testset.entries.items() if key in self.ids]

    @property
    def _judged(self) -> list[Judged]:
        return self.verdicts.of(entry for entry in self._examined if entry.item.status == "ready")

    def files(self) -> Iterator[Problem]:
        """Finds lines that cannot be read as records."""
        testset, files = self.testset, self.testset.project.files
        faults = list(testset.faults)
        for name, model in _OTHER_FILES.items():
            path = testset_file(testset.name, name)
            faults += parse_records(model, files.read(path) or b"", path)[1]
        lines = {
            path: (files.read(path) or b"").splitlines() for path in {fault.file or "" for fault in faults}
        }
        for fault in faults:
            line = lines[fault.file or ""][(fault.line or 1) - 1 : fault.line or 0]
            if isinstance(fault, FieldFinding):
                yield Problem(fault, (fault.file, fault.field, *line), fault.quotes_value)
            else:
                yield Problem(fault, (fault.file, *line))

    def layout(self) -> Iterator[Problem]:
        """Finds files that are not laid out as `fmt` writes them."""
        for split, content in self.testset.contents.items():
            if self.testset.lines[split]:
                own = [entry for entry in self.testset.entries.values() if entry.split == split]
                yield from unformatted_file(split_path(self.testset.name, split), content, own)

    def items(self) -> Iterator[Problem]:
        """Checks each item's form, personal data, consistency and metadata."""
        for entry in self._examined:
            yield from unformatted_line(entry, self.testset.line_of(entry))
            yield from personal_data(entry, self.policy.check.allowed_personal_data)
            if entry.item.status == "ready":
                yield from contradictions(entry)
                yield from self._metadata(entry)

    def _metadata(self, entry: Entry) -> Iterator[Problem]:
        schema = self.policy.metadata_schema
        for field, cause in schema.faults(entry.item.metadata) if schema else ():
            remedy = f"Make it fit {self.policy.check.metadata_schema}."
            yield Problem(
                entry.finding("metadata-schema", f"`{field}`: {cause}", remedy), (field, cause), True
            )

    def evidence(self) -> Iterator[Problem]:
        """Finds evidence that is not pinned, does not hold, or does not suit the asker, and new text."""
        for judged in self._judged:
            yield from evidence_problems(judged)
            yield from new_text_problems(judged)

    def chunks(self) -> Iterator[Problem]:
        """Finds evidence that the chunks leave out, and multi-hop items that one chunk answers."""
        project = self.testset.project
        # Only the team's own chunks can leave text out.
        external = project.settings(ChunkingSettings).strategy == "external"
        needed = [
            one
            for one in self._judged
            if external or (is_multi_hop(one.entry.item) and may_fit_one_chunk(one))
        ]
        if needed and not external and _would_fetch_tokenizer(project):
            cause = "multi-hop items were not compared with the chunks, since `check` fetches no tokenizer"
            remedy = "Commit its tokenizer.json, and give that path as `chunking.tokenizer`."
            yield Problem(Finding("check-skipped", cause, remedy, PARAMS, 1))
            return
        for resolved in attach_chunks(needed, live_chunks(project)) if needed else ():
            entry = resolved.judged.entry
            if any(all(anchor.verdict == "uncovered" for anchor in one) for one in resolved.judged.anchors):
                yield problem(entry, "evidence-uncovered", "Fix the ingestion that writes chunks/.")
            elif is_multi_hop(entry.item) and len(resolved.cover) == 1:
                yield problem(
                    entry, "multi-hop-one-chunk", "Cite distant passages, or change its `query_type`."
                )

    def declared_leaks(self) -> Iterator[Problem]:
        """Finds groups, lineages and documents on both sides, and holdout items that are too old."""
        entries, settings = self.testset.entries.values(), self.policy.check.leakage
        yield from leakage.declared_leaks(entries, self.fresh, documents=settings.separate_documents)
        for entry in self._holdout():
            if leakage.predates(entry, settings.cutoff):
                yield leakage.date_leak(entry, settings.cutoff)

    def question_leaks(self) -> Iterator[Problem]:
        """Finds questions that are asked in both dev and the holdout."""
        entries = self.testset.entries
        return leakage.question_leaks(entries, self.fresh, all_pairs=all(key in self.ids for key in entries))

    def training_leaks(self) -> Iterator[Problem]:
        """Finds holdout questions in the training files."""
        if self.policy.check.leakage.training_files:
            texts = self.policy.training_texts(self.testset.project)
            for key, place in leakage.seen_in_training(self._holdout(), texts).items():
                yield leakage.training_leak(self.testset.entries[key], *place)

    def _holdout(self) -> list[Entry]:
        return [entry for entry in leakage.placed(self.testset.entries.values()) if entry.split == "holdout"]

    def locks(self) -> Iterator[Problem]:
        """Finds faulty release files, and changes to a locked holdout."""
        project, name = self.testset.project, self.testset.name
        releases, faults = read_releases(project, name)
        for fault in faults:
            yield Problem(fault, (fault.file, project.files.read(fault.file or "")))
        for lock in enforced(releases):
            yield from holdout_changes(name, self.testset.entries, lock, project.corpus)

    def make_up(self) -> Iterator[Problem]:
        """Checks the inbox, the holdout's share and the coverage targets."""
        name, entries = self.testset.name, self.testset.entries.values()
        locked = bool(enforced(read_releases(self.testset.project, name)[0]))
        yield from ready_in_inbox(entries, locked=locked)
        yield from holdout_share(name, entries, self.policy.split)
        corpus, targets = self.testset.project.corpus, self.policy.check.coverage
        spans = ((entry, span) for entry in entries for span in entry.item.evidence)
        moved = {entry.item.id: entry for entry, span in spans if span.doc_id not in corpus}
        anchors = (a for one in self.verdicts.of(moved.values()) for entry in one.gold for a in entry)
        cited = {anchor.place.doc_id for anchor in anchors if anchor.place}
        found = coverage((entry.item for entry in entries), corpus.in_force, targets, cited)
        yield from coverage_problems(name, found, len(corpus.in_force), targets.documents)


Family = Callable[[Inspection], Iterator[Problem]]
FAMILIES: tuple[Family, ...] = (
    Inspection.files,
    Inspection.layout,
    Inspection.items,
    Inspection.evidence,
    Inspection.chunks,
    Inspection.declared_leaks,
    Inspection.question_leaks,
    Inspection.training_leaks,
    Inspection.locks,
    Inspection.make_up,
)


def _would_fetch_tokenizer(project: Project) -> bool:
    """Any name but that of a file in the repository sends the library to the hub."""
    path = project.settings(ChunkingSettings).tokenizer_file
    return path is not None and (Path(path).is_absolute() or not project.tree.locate(path).is_file())
