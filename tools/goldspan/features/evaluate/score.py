"""`score`: a run against a split of a testset."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import get_args

from goldspan.core.model.errors import Finding, InputError
from goldspan.core.model.item import Split
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.record import digest_of
from goldspan.core.model.release import differences
from goldspan.core.model.run import Run
from goldspan.features.evaluate.baseline import held_to, load_baseline
from goldspan.features.evaluate.cases import ScoringSet, ready_entries, require_items
from goldspan.features.evaluate.history import keep_result, save_summary, summary_file
from goldspan.features.evaluate.holdout import holdout_of, log_use, require_release
from goldspan.features.evaluate.judges import Panel, ask_judges, passage_texts
from goldspan.features.evaluate.results import result_path, save_result
from goldspan.features.evaluate.rules.cautions import caution, circular, idle_passages, unread_usage
from goldspan.features.evaluate.rules.gates import gated_metrics, gated_ranks, gates_of
from goldspan.features.evaluate.rules.items import AnsweredItem, score_case
from goldspan.features.evaluate.rules.placement import placement, placement_warnings
from goldspan.features.evaluate.rules.result import CorpusCoverage, ItemScore, Result, StaleItem, Versions
from goldspan.features.evaluate.rules.saved import to_track
from goldspan.features.evaluate.rules.summary import summary
from goldspan.features.evaluate.settings import GateSettings, ScoringSettings
from goldspan.features.evaluate.team_metrics import team_scores
from goldspan.features.evaluate.withheld import withheld_items
from goldspan.services.manifest.build import current_manifest
from goldspan.services.repository.outputs import guard_output
from goldspan.services.repository.project import Project
from goldspan.services.testset.files import load_testset
from goldspan.services.testset.outlet_gate import OutletGate
from goldspan.services.testset.releases import chunking_settings
from goldspan.version import __version__

DOCUMENT_DIGEST_LENGTH = 12


def open_scoring_set(
    project: Project, testset: str, split: Split, progress: Progress = no_progress
) -> ScoringSet:
    """Loads a split for scoring. It must have ready items, and a holdout must match a release."""
    loaded = load_testset(project, testset)
    require_items(loaded, split)
    if split == "holdout":
        require_release(project, loaded)
    return ScoringSet(project, current_manifest(project, progress), loaded, split, progress)


def scoring_settings(
    project: Project, ranks: Sequence[int] = (), judges: Sequence[str] | None = None
) -> ScoringSettings:
    """Reads the settings of params.yaml, with the ranks that gates need and what the caller adds."""
    settings = project.settings(ScoringSettings)
    cutoffs = {*settings.ranks, *ranks, *gated_ranks(project.settings(GateSettings))}
    return settings.model_copy(
        update={
            "k": ranks[0] if ranks else settings.k,
            "cutoffs": tuple(sorted(cutoffs)),
            "judges": settings.judges if judges is None else tuple(judges),
        }
    )


def score_guarded(
    scoring_set: ScoringSet,
    run: Run,
    settings: ScoringSettings,
    command: str = "score",
    *,
    baseline: str | None = None,
    saving: str | None = None,
) -> Result:
    """Scores a user's run. One of another split is refused, and a use of the holdout is logged."""
    require_overlap(scoring_set, run)
    earlier = load_baseline(scoring_set.project, scoring_set.testset.name, scoring_set.split, baseline)
    result = score_run(scoring_set, run, settings)
    result = held_to(earlier, result, scoring_set.project.settings(GateSettings), saving)
    if scoring_set.split == "holdout":
        log_use(scoring_set.project, result, command)
    return result


def score_and_save(
    scoring_set: ScoringSet,
    run: Run,
    settings: ScoringSettings,
    output: Path | None = None,
    *,
    baseline: str | None = None,
    save: str | None = None,
) -> tuple[Result, Path]:
    """Scores a user's run and saves the result, by default where `report` looks for it.

    A dated copy is kept too, and `save` names a tracked summary.
    """
    project = scoring_set.project
    output = output or result_path(project, Path(run.file).stem)
    guard_output(output, force=True, inputs=[Path(run.file)])  # The default path may be the run's too.
    if save is not None:
        summary_file(scoring_set.testset.name, scoring_set.split, save)  # Before any judge is paid.
    result = score_guarded(scoring_set, run, settings, baseline=baseline, saving=save)
    save_result(output, result)
    kept = keep_result(project, result)
    if save:
        save_summary(
            project, save, to_track(kept.summary, result, gated_metrics(project.settings(GateSettings)))
        )
    return result, output


def require_overlap(scoring_set: ScoringSet, run: Run) -> None:
    """Refuses a run that has no item of the split, and names the split that it may be of."""
    splits = [
        s
        for s in get_args(Split)
        if any(e.item.id in run.replies for e in ready_entries(scoring_set.testset, s))
    ]
    if scoring_set.split not in splits:
        where = f"{scoring_set.testset.name}/{scoring_set.split}"
        cause = f"has no item of {where}; it starts with `{next(iter(run.replies))}`"
        remedy = (
            f"Pass `--split {splits[0]}`." if splits else "Name the right `--testset`, or pass `--qrels`."
        )
        raise InputError.of("unknown-item", cause, remedy, file=run.file)


def score_cases(
    scoring_set: ScoringSet, run: Run, cases: list[AnsweredItem], settings: ScoringSettings
) -> tuple[list[ItemScore], Panel]:
    """Scores each case, with the opinions of the judges and the team's metrics if there are any."""
    team = team_scores(scoring_set, run, cases, settings)
    panel = ask_judges(scoring_set, run, cases, settings) if settings.judges else Panel({}, {}, [])
    generates = any(reply.answer is not None or reply.behavior for reply in run.replies.values())
    items = []
    for case in cases:
        passages = passage_texts(scoring_set, run, case, settings.k) if case.answer else []
        score = score_case(case, settings, generates, panel.opinions.get(case.item.id, ()), passages)
        items.append(team.added_to(score))
        scoring_set.progress("Scoring", len(items), len(cases))
    return items, panel._replace(warnings=[*panel.warnings, *team.warnings()])


def score_run(scoring_set: ScoringSet, run: Run, settings: ScoringSettings) -> Result:
    """Scores a run on the whole split, and writes nothing."""
    cases, manifest = scoring_set.cases(run), scoring_set.manifest
    items, panel = score_cases(scoring_set, run, cases, settings)
    stale = _stale(scoring_set)
    digests = {item.id: item.digest for item in items} | {
        one.id: scoring_set.item(one.id).digest[:16] for one in stale
    }
    touched = {
        place.doc_id
        for item in items
        for spans in (item.retrieved, item.cited or (), item.leads, *item.evidence)
        for passage in spans
        for place in passage.places
    }
    result = Result(
        result_format=1,
        system=run.system,
        testset=scoring_set.testset.name,
        split=scoring_set.split,
        k=settings.k,
        versions=Versions(
            testset=digest_of(digests),
            corpus=manifest.corpus_digest,
            manifest=manifest.digest,
            chunking=run.chunking or chunking_settings(scoring_set.project),
            goldspan=__version__,
        ),
        gate_settings=scoring_set.project.settings(GateSettings).digest,
        chunking_of_run=bool(run.chunking),
        holdout=holdout_of(scoring_set) if scoring_set.split == "holdout" else None,
        judged=panel.measured,
        omitted=tuple(case.item.id for case in cases if case.omitted),
        stale=stale,
        warnings=(
            *_warnings(scoring_set, run, cases),
            *placement_warnings(run, cases),
            *circular([case.item for case in cases], run.system, settings.judges),
            *panel.warnings,
        ),
        coverage=_coverage(scoring_set),
        placement=placement(run, cases),
        documents={d: manifest.text_digests[d][:DOCUMENT_DIGEST_LENGTH] for d in sorted(touched)},
        **summary(items),
    )
    judged = {one.judged.entry.item.id: one.judged for one in scoring_set.resolved}
    withheld = withheld_items(OutletGate(scoring_set.project), result, judged)
    return result.model_copy(
        update={"withheld": withheld, "gates": gates_of(result, scoring_set.project.settings(GateSettings))}
    )


def chunking_changes(then: Mapping[str, object] | None, project: Project) -> str:
    """Says how today's chunking differs from an earlier one. Empty if it does not, or that is not known."""
    today = chunking_settings(project)
    names = [name for name, _ in differences(then, today)] if then else []
    return ", ".join(f"chunking.{n} went from {(then or {}).get(n)} to {today.get(n)}" for n in names)


def _stale(scoring_set: ScoringSet) -> tuple[StaleItem, ...]:
    return tuple(
        StaleItem(
            id=(item := one.judged.entry.item).id,
            question=item.question,
            high_risk=item.hallucination_risk == "high",
            reasons=tuple(one.judged.reasons),
        )
        for one in scoring_set.resolved
        if one.judged.state == "review"
    )


def _coverage(scoring_set: ScoringSet) -> CorpusCoverage:
    scored = [one for one in scoring_set.resolved if one.judged.state == "ok"]
    named = {doc_id for one in scored for doc_id in one.judged.entry.item.gold_documents}
    return CorpusCoverage(
        documents=len(scoring_set.manifest.text_digests),
        cited_documents=len(named.union(place.doc_id for one in scored for place in one.chunks)),
        chunks=len(scoring_set.manifest),
        cited_chunks=len({chunk for one in scored for chunks in one.chunks.values() for chunk in chunks}),
        model_labelled=sum(bool(one.judged.entry.item.labelled_by) for one in scored),
    )


def _warnings(scoring_set: ScoringSet, run: Run, cases: Sequence[AnsweredItem]) -> Iterator[Finding]:
    omitted = [case.item.id for case in cases if case.omitted]
    yield from caution("omitted", "omitted by the run", omitted, "They score zero.")
    replies = [run.replies[case.item.id] for case in cases if not case.omitted]
    by_document = [case.item.id for case in cases if case.entries and case.item.gold_documents]
    remedy = "Any passage of the document counts, which is easier. Quote the evidence for a stricter score."
    yield from caution("document-level", "scored by document only", by_document, remedy)
    yield from idle_passages(replies)
    yield from unread_usage(replies)
    if changed := chunking_changes(run.chunking, scoring_set.project):
        remedy = (
            "Its passages are scored as they were retrieved. Run the system again to measure today's chunks."
        )
        yield Finding("other-chunking", f"since the run was made, {changed}", remedy, severity="warning")
    entries = scoring_set.testset.entries
    unknown = [item_id for item_id in run.replies if item_id not in entries]
    yield from caution("unknown-item", "not in the testset", unknown, "Their lines are left out.")
    own = {one.judged.entry.item.id for one in scoring_set.resolved}
    others = [item_id for item_id in run.replies if item_id in entries and item_id not in own]
    yield from caution(
        "other-split", f"not ready in {scoring_set.split}", others, "Their lines are left out."
    )
