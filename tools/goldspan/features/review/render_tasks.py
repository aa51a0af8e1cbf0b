"""Tasks and the queue, as text and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from textwrap import indent
from typing import Any

from goldspan.core.text.messages import counted
from goldspan.features.review.listing import Queue
from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.causes import groups
from goldspan.features.review.rules.describe import DESCRIPTIONS, described, new_text_reason, reasons, trimmed
from goldspan.features.review.rules.queue import queue_row

_WORDS = DESCRIPTIONS["en"]


def queue_json(queue: Queue) -> dict[str, Any]:
    """The queue as `review list --format json` gives it."""
    return {"items": list(map(_case_json, queue.cases)), "stale_alternatives": queue.stale_alternatives}


def _case_json(case: Case) -> dict[str, Any]:
    task = case.shown
    passages = [
        {"number": number, **one.excerpt.place._asdict(), "text": one.excerpt.text}
        for number, one in enumerate(task.passages, 1)
    ]
    return asdict(queue_row(task.judged)) | {
        "reasons": reasons(task),
        "expected_behavior": task.item.expected_behavior,
        "kind": task.kind,
        "seen": task.seen,
        "batch": case.batch,
        "waits_for": case.layer or "apply",
        "labelled": list(case.labels),
        "notes": case.notes,
        "passages": passages,
        "new_text": [{"passage": number, **one.row()} for number, one in task.new_text.items()],
        "proposal": task.proposal,
    }


def queue_text(queue: Queue, *, in_full: bool = False) -> str:
    """The queue as text: a summary of each task or, `in_full`, all of it."""
    blocks = [task_text(case) if in_full else "\n".join(_summary(case)) for case in queue.cases]
    shared = [
        f"{len(cases)} items share one cause: goldspan review decide --accept --cause {cause}"
        for cause, cases in groups(queue.cases).items()
        if len(cases) > 1
    ]
    stale = [f"  {one.id}: {one.doc_id}, {one.verdict}: {one.reason}" for one in queue.stale_alternatives]
    if stale:
        stale.insert(
            0, f"{counted(len(stale), 'stale alternative')}, no longer gold (`goldspan review start ID`):"
        )
    count = f"{counted(len(queue.cases), 'item')} to review. Walk through with `goldspan review start`."
    last = "" if in_full else count if queue.cases else "Nothing waits for review."
    return "\n\n".join(filter(None, [*blocks, "\n".join(shared), "\n".join(stale), last]))


def task_text(case: Case) -> str:
    """One task in full, with all that its digest covers."""
    task = case.shown
    item, asker = task.item, task.item.asker
    fields = [
        *((turn.role, turn.content) for turn in item.history),
        ("question", item.question),
        ("asker", asker and f"{asker.role or 'anybody'}, with scopes: {', '.join(asker.scopes) or 'none'}"),
        ("behaviour", item.expected_behavior),
        ("answer", item.ground_truth_answer or "(none)"),
        ("key points", "; ".join(map(str, item.key_points))),
        ("forbidden claims", "; ".join(map(str, item.forbidden_claims))),
        *(("not found", quote) for quote in item.unanchored),
    ]
    lines = [_title(case), *(_field(name, value) for name, value in fields if value), *_changes(case)]
    for number, passage in enumerate(task.passages, 1):
        excerpt = passage.excerpt
        before, after = trimmed(task, excerpt)
        proposed = "  (proposed)" if passage.proposed and not task.is_spot_check else ""
        proposed += "  (new text)" if number in task.new_text else ""
        barred = "" if excerpt.readable else f"  ({_WORDS['barred']})"
        lines += ["", f"  [{number}] {excerpt.title}{proposed}{barred}"]
        lines.append(indent(f"{before}>>{excerpt.text}<<{after}", " " * 6))
    if case.layer == "arbitration":
        lines += ["", *(_field(f"label {n}", text) for n, text in enumerate(described(case, "en", ""), 1))]
    return "\n".join([*lines, "", f"  seen: {task.seen}"])


def _title(case: Case) -> str:
    row = queue_row(case.task.judged)
    stakes = [stake for stake in row.stakes if stake != row.split]
    return f"{row.id}  ({', '.join([f'{row.testset}/{row.split}', *stakes])})  {_waits(case)}".rstrip()


def _waits(case: Case) -> str:
    if case.layer == "label":
        more = counted(case.missing(in_terminal=True), "more person", "more people")
        return f"waits for {more}" if case.labels else ""
    return f"waits for {case.layer}" if case.layer else "settled; run `goldspan review apply`"


def _summary(case: Case) -> Sequence[str]:
    item = case.shown.item
    answer = [_field("answer", item.ground_truth_answer)] if item.ground_truth_answer else []
    return [_title(case), _field("question", item.question), *answer, *_changes(case)]


def _changes(case: Case) -> Iterator[str]:
    task = case.task
    for anchor in task.changes:
        place = anchor.place
        where = f"{place.doc_id} {place.start_char}-{place.end_char}" if place else anchor.span.doc_id
        yield f"  {anchor.verdict} in {where}: {anchor.reason}  [cause {anchor.cause}]"
        if anchor.change:
            yield _field("  old", anchor.change.old)
            if place:
                yield _field("  new", anchor.change.new)
    told = {anchor.reason for anchor in task.changes}
    for number, new in task.new_text.items():
        told.add(reason := new_text_reason(number, new))
        yield f"  {reason}"
        if new.change:
            yield _field("  old", new.change.old)
        yield _field("  new", new.change.new if new.change else new.text)
    yield from (f"  {reason}" for reason in reasons(task) if reason not in told)
    yield from (_field("note", note) for note in case.notes)


def _field(name: str, value: object) -> str:
    return f"  {name}: " + str(value).replace("\n", "\n" + " " * (len(name) + 4))
