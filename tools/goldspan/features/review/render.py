"""What the review commands did, as text."""

import shlex
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from goldspan.core.statistics.agreement import Pair
from goldspan.core.text.messages import counted, first_few
from goldspan.features.review.agreement import Agreements, QrelsAgreement
from goldspan.features.review.apply import Applied, ApplyResult
from goldspan.features.review.audit import AuditResult
from goldspan.features.review.decide import Decided
from goldspan.features.review.leads import Dismissed
from goldspan.features.review.offers import SettledCause
from goldspan.features.review.render_tasks import recheck_line, rewording_lines
from goldspan.features.review.replacing import Replaced
from goldspan.features.review.rules.agreement import JudgePrecision

if TYPE_CHECKING:
    from goldspan.features.review.pull import PullResult
    from goldspan.features.review.recheck import RecheckResult
    from goldspan.features.review.sheet.writing import WrittenSheet

_NEXT = {
    "label": "in need of more labels",
    "arbitration": "in dispute: `goldspan review push` sends them to arbitration",
    "audit": "in need of an audit",
    "report": "audited: run `goldspan review audit` for the result",
    "apply": "settled: run `goldspan review apply`",
}


def decided_text(decided: Sequence[Decided]) -> str:
    """Says what came of each decision."""
    return "\n".join(map(_decided, decided))


def _decided(one: Decided) -> str:
    if one.applied:
        return _applied(one.applied)
    if one.waits_for == "label":
        more = counted(one.missing, "more person", "more people")
        return f"{one.id}: recorded; waits for {more} (`review.people` in params.yaml)"
    if one.waits_for == "arbitration":
        return f"{one.id}: recorded; the labels differ, so somebody else must arbitrate"
    return f"{one.id}: recorded"


def _applied(one: Applied) -> str:
    done = f"changed {', '.join(one.changed)}" if one.changed else "confirmed as it is"
    return "\n  ".join([f"{one.id}: {done}", *one.notes])


def left_lines(settled: SettledCause) -> Iterator[str]:
    """Names what a decision on a cause left to do."""
    for item_id, objection in settled.left:
        yield f"{item_id}: left in the queue: {objection}"
    for rename, ids in settled.old_names.items():
        still = counted(len(ids), "item still says", "items still say")
        yield f"{still} {rename.old} ({first_few(ids)}). To reword:"
        yield f"  {shlex.join(['goldspan', 'review', 'replace', *rename])}"


def replaced_text(result: Replaced, *, dry_run: bool = False) -> str:
    """Shows each item's new words, and names those that were left."""
    lines = [line for one in result.items for line in (one.new.id, *rewording_lines(one.old, one.new))]
    lines.append(f"{'Would reword' if dry_run else 'Reworded'} {counted(len(result.items), 'item')}.")
    left = {"they wait in the queue": result.waiting, "their evidence has the old words": result.still_cited}
    return "\n".join([*lines, *(f"Left, as {why}: {first_few(ids)}" for why, ids in left.items() if ids)])


def recheck_text(result: "RecheckResult") -> str:
    """Says what the LLM made of each item, and what to do next."""
    lines = []
    for one in result.items:
        lines.append(f"{one.id}: {recheck_line(one.recheck) if one.recheck else f'failed: {one.failure}'}")
        lines += [f"  draft: {one.recheck.answer}"] if one.recheck and one.recheck.answer else []
    if result.withheld:
        lines.append(f"Not sent, as their text is confidential: {first_few(result.withheld)}")
    if result.items:
        lines += [str(result.usage), "No item was changed. `goldspan review start` offers the drafts."]
    return "\n".join(lines) or "No change to the corpus waits for review."


def sheet_text(result: "WrittenSheet") -> str:
    """Says what a sheet holds, and how it comes back."""
    lines = [f"Wrote {counted(result.rows, 'task')} to {result.path}."]
    if result.rows:
        lines.append("When it is filled in, run `goldspan review import SHEET --by PERSON`.")
    if result.terminal_only:
        kept = counted(len(result.terminal_only), "item")
        lines.append(f"Left out as secret or too large, for `goldspan review start`: {kept}.")
    return "\n".join(lines)


def pull_text(result: "PullResult", asking: str = "push") -> str:
    """Says what a pull or a sheet stored, and what to do next. `asking` is the command that asks people."""
    void = f" ({result.void:,} do not count, since their tasks changed or were closed)" if result.void else ""
    lines = [f"Stored {counted(result.stored, 'new response')} from {result.server}{void}."]
    refused = [*result.uncounted, *result.voided]
    lines += [f"  {one.id}: the response of {one.by} does not count: {one.reason}" for one in refused]
    lines += [f"{counted(count, 'item')} {_NEXT[state]}" for state, count in result.waiting.items()]
    if result.uncounted or result.void:
        lines.append(f"`goldspan review {asking}` asks again where an answer is still needed.")
    if result.void:
        lines.append("To change a settled item, use `goldspan review start ID`.")
    if result.elsewhere:
        lines.append(f"{counted(result.elsewhere, 'response')} about items of another branch stayed there.")
    if result.unlisted:
        lines.append(f"Add {', '.join(result.unlisted)} to `review.roster`, so that nobody counts twice.")
    return "\n".join([*lines, *result.unreached])


def apply_text(result: ApplyResult) -> str:
    """Says what changed in each item, and what is still open."""
    total = f"Applied {counted(len(result.applied), 'settled label')}; {result.waiting:,} still open."
    flags = (f"Batch {name} has low agreement: see `goldspan review agreement`." for name in result.flagged)
    return "\n".join([*map(_applied, result.applied), total, *flags, *_judges(result.judges)])


def agreements_text(result: Agreements) -> str:
    """Lists each batch's agreement, by question and by pair of people."""
    lines = []
    for batch in result.batches:
        flag = f"  FLAGGED: under {result.min_agreement}" if batch.flagged else ""
        size = counted(batch.tasks, "task")
        lines.append(
            f"{batch.testset}, batch {batch.batch}: {size}, lowest alpha {_figure(batch.alpha)}{flag}"
        )
        for question, found in batch.questions.items():
            lines.append(f"  {question}: Krippendorff's alpha {_figure(found.alpha)}")
            lines += (f"    {_pair(pair)}" for pair in found.pairs)
    return "\n".join([*(lines or ["No task has two labels yet."]), *_judges(result.judges)])


def qrels_text(result: QrelsAgreement) -> str:
    """Lists the agreement of each pair of files, and of all."""
    flag = "  FLAGGED: low agreement" if result.flagged else ""
    once = f" ({result.judged_once:,} more are in one file only)" if result.judged_once else ""
    overall = (
        f"Krippendorff's alpha {_figure(result.alpha)} on {counted(result.units, 'judgment')}{once}{flag}"
    )
    return "\n".join([*map(_pair, result.pairs), overall])


def audit_text(result: AuditResult) -> str:
    """Says where an audit stands, and what to do next."""
    lines = [f"{result.testset}, batch {result.batch}: a sample of {len(result.sample):,}"]
    if result.error_rate:
        limit = f"{result.max_error_rate:.1%}"
        lines.append(f"error rate {result.error_rate}; the limit for its lower end is {limit}")
    named = {"errors": result.errors, "changed since the draw": result.void, "to audit": result.waiting}
    lines += [f"{title}: {', '.join(ids)}" for title, ids in named.items() if ids]
    waits = (
        "An expert labels them with `goldspan review start`, or on the server.\n"
        "Then run this again, after `goldspan review pull` if they used the server."
    )
    mend = " `goldspan review apply` writes any correction that is not in yet." if result.errors else ""
    returned = counted(len(result.returned), "item")
    endings = {
        "passed": f"The batch passed.{mend}",
        "returned": f"The batch failed: {returned} returned for labelling. The auditor's labels stay.{mend}",
    }
    return "\n".join([*lines, endings.get(result.state, waits)])


def _judges(judges: Sequence[JudgePrecision]) -> Iterator[str]:
    return (f"Measured precision of the judge {one.judge}: {one.precision}" for one in judges)


def _pair(pair: Pair) -> str:
    counts = f"{pair.observed:.1%} the same, of {pair.units:,}"
    return f"{' and '.join(pair.people)}: Cohen's kappa {_figure(pair.kappa)} ({counts})"


def _figure(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.4f}"


def dismissed_text(dismissed: Sequence[Dismissed]) -> str:
    """Says what was dismissed for each item."""
    lines = [f"{one.id}: dismissed {counted(one.passages, 'passage')}" for one in dismissed if one.passages]
    lines += [
        f"{one.id}: a conflict needs more people than one; "
        f"decide it with `goldspan review start {shlex.quote(one.id)}`"
        for one in dismissed
        if one.left
    ]
    return "\n".join(lines) or "No item has new text there."
