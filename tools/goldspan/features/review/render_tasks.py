"""Tasks and the queue, as text and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby
from textwrap import indent
from typing import Any

from goldspan.core.anchoring.changes import compare
from goldspan.core.model.item import Item
from goldspan.core.model.verdict import Anchor
from goldspan.core.text.messages import counted, first_few
from goldspan.features.review.listing import Queue
from goldspan.features.review.rules.carry_over import changed_fields
from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.describe import (
    disputed_labels,
    new_text_reason,
    task_reasons,
    trimmed,
)
from goldspan.features.review.rules.together import CauseGroup, shared_causes
from goldspan.features.review.rules.waiting import Part, Recheck, Waiting
from goldspan.features.review.substitutes import lost_quotes

_HEADINGS = {
    Part.CHANGES_ANSWER: "Probably changes the answer",
    Part.KEEPS_ANSWER: "Probably does not change the answer",
    Part.NEW_TEXT: "New text to read",
    Part.LABELS: "To label or confirm",
}
_VERDICTS = {
    "holds": "the answer is still right",
    "changed": "the answer has changed",
    "unanswered": "the passages no longer answer",
    "unsure": "unsure",
}
# From this many items that show the very same change, the list gives their cause in their place.
_FOLDED_FROM = 6


def queue_json(queue: Queue) -> dict[str, Any]:
    """The queue as `review list --format json` gives it."""
    return {
        "items": list(map(_case_json, queue.waiting)),
        "causes": list(map(_group_json, shared_causes(queue.waiting))),
        "stale_alternatives": queue.stale_alternatives,
    }


def _group_json(group: CauseGroup) -> dict[str, Any]:
    return {
        "ids": [cause.id for cause in group.causes],
        "label": group.label,
        "items": [one.case.item_id for one in group.touched],
        "accepts": [one.case.item_id for one in group.settled(updating=False)],
        "updates": [one.case.item_id for one in group.updated],
    }


def _case_json(waiting: Waiting) -> dict[str, Any]:
    case, task = waiting.case, waiting.case.shown
    passages = [
        {"number": number, **one.excerpt.place._asdict(), "text": one.excerpt.text}
        for number, one in enumerate(task.passages, 1)
    ]
    return asdict(waiting.row) | {
        "reasons": task_reasons(task),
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
        "suggested": waiting.update and changed_fields(task.item, waiting.update.item),
        "candidates": waiting.substitutes,
        "recheck": waiting.recheck,
    }


def queue_text(queue: Queue, *, in_full: bool = False, folding: bool = True) -> str:
    """The queue as text: a summary of each task or, `in_full`, all of it.

    With `folding`, many items that show the same change are given only as their cause.
    """
    groups = shared_causes(queue.waiting)
    blocks = list(
        map(task_text, queue.waiting) if in_full else _summaries(queue.waiting, groups if folding else ())
    )
    stale = [f"  {one.id}: {one.doc_id}, {one.verdict}: {one.reason}" for one in queue.stale_alternatives]
    if stale:
        stale.insert(
            0, f"{counted(len(stale), 'stale alternative')}, no longer gold (`goldspan review start ID`):"
        )
    count = f"{counted(len(queue.cases), 'item')} to review. Walk through with `goldspan review start`."
    last = "" if in_full else count if queue.cases else "Nothing waits for review."
    return "\n\n".join(filter(None, [*blocks, *map(_group_text, groups), "\n".join(stale), last]))


def _summaries(waiting: Sequence[Waiting], groups: Sequence[CauseGroup]) -> Iterator[str]:
    folded = {one.key for group in groups if len(group.alike) >= _FOLDED_FROM for one in group.alike}
    for part, members in groupby((one for one in waiting if one.key not in folded), lambda one: one.part):
        summaries = ["\n".join(_summary(one)) for one in members]
        yield f"== {_HEADINGS[part]}: {counted(len(summaries), 'item')} =="
        yield from summaries


def _group_text(group: CauseGroup) -> str:
    flags = " ".join(f"--cause {cause.id}" for cause in group.causes)
    ids, accepted = [one.case.item_id for one in group.touched], group.settled(updating=False)
    lines = [f"{group.label}: {counted(len(ids), 'item')} ({first_few(ids)})"]
    commands = {f"list {flags}": "shows them"}
    if accepted:
        commands[f"decide {flags} --accept"] = f"accepts {counted(len(accepted), 'as it is', 'as they are')}"
    if group.updated:
        settled = len(group.settled(updating=True))
        commands[f"decide {flags} --update"] = (
            f"accepts {settled:,}, and rewords {len(group.updated):,} to match"
        )
    width = max(map(len, commands))
    return "\n".join([*lines, *(f"  goldspan review {c:{width}}  # {does}" for c, does in commands.items())])


def rewording_lines(old: Item, new: Item, lead: str = "") -> Iterator[str]:
    """Gives a line to each field that differs, with the new words marked."""
    for name in changed_fields(old, new):
        before, after = (_field_text(getattr(item, name)) for item in (old, new))
        title = name.removeprefix("ground_truth_").replace("_", " ")
        yield _field(lead + title, compare(before, after).new or "(none)")


def _field_text(value: object) -> str:
    if isinstance(value, tuple):
        return "; ".join(str(getattr(one, "content", one)) for one in value)
    return str(value or "")


def recheck_line(recheck: Recheck) -> str:
    """Says what an LLM made of an item."""
    return f"{_VERDICTS[recheck.verdict]} ({recheck.reason})"


def task_text(waiting: Waiting) -> str:
    """One task in full, with all that its digest covers."""
    case, task = waiting.case, waiting.case.shown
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
    lines = [_title(waiting), *(_field(name, value) for name, value in fields if value), *_changes(waiting)]
    for number, passage in enumerate(task.passages, 1):
        excerpt = passage.excerpt
        before, after = trimmed(task, excerpt)
        proposed = "  (proposed)" if passage.proposed and not task.is_spot_check else ""
        proposed += "  (new text)" if number in task.new_text else ""
        barred = "" if excerpt.readable else "  (the asker may not read this)"
        lines += ["", f"  [{number}] {excerpt.title}{proposed}{barred}"]
        lines.append(indent(f"{before}>>{excerpt.text}<<{after}", " " * 6))
    if case.layer == "arbitration":
        lines += ["", *(_field(f"label {n}", text) for n, text in enumerate(disputed_labels(case), 1))]
    offers = list(_offers(waiting))
    return "\n".join([*lines, *([""] if offers else []), *offers, "", f"  seen: {task.seen}"])


def _title(waiting: Waiting) -> str:
    case, row = waiting.case, waiting.row
    stakes = [stake for stake in row.stakes if stake != row.split]
    return f"{row.id}  ({', '.join([f'{row.testset}/{row.split}', *stakes])})  {_waits(case)}".rstrip()


def _waits(case: Case) -> str:
    if case.layer == "label":
        more = counted(case.missing(in_terminal=True), "more person", "more people")
        return f"waits for {more}" if case.labels else ""
    return f"waits for {case.layer}" if case.layer else "settled; run `goldspan review apply`"


def _summary(waiting: Waiting) -> Sequence[str]:
    item = waiting.case.shown.item
    answer = [_field("answer", item.ground_truth_answer)] if item.ground_truth_answer else []
    return [
        _title(waiting),
        _field("question", item.question),
        *answer,
        *_changes(waiting),
        *_offers(waiting),
    ]


def _offers(waiting: Waiting) -> Iterator[str]:
    """Why the item has its place in the queue, and what a person may take."""
    update, recheck = waiting.update, waiting.recheck
    if waiting.row.state == "review":
        yield _field("why", waiting.row.why)
    if recheck:
        yield _field(f"{recheck.model} says", recheck_line(recheck))
        if recheck.answer and not (update and update.model):
            yield _field("its draft", recheck.answer)
    if update:
        yield from rewording_lines(waiting.case.shown.item, update.item, "suggested ")
    for number, one in enumerate(waiting.substitutes, 1):
        yield _field(f"candidate {number}", f"{one.text}  ({one.doc_id} {one.start_char}-{one.end_char})")
    if not waiting.substitutes and lost_quotes(waiting.case.shown):
        yield _field("candidates", "none found; if the documents no longer answer, choose `abstain`")


def _stale_span(waiting: Waiting, anchor: Anchor) -> Iterator[str]:
    place, causes = anchor.place, waiting.diagnosis.by_span.get(anchor.span, ())
    where = f"{place.doc_id} {place.start_char}-{place.end_char}" if place else anchor.span.doc_id
    yield f"  {anchor.verdict} in {where}: {anchor.reason}" + "".join(f"  [cause {c.id}]" for c in causes)
    if anchor.change:
        yield _field("  old", anchor.change.old)
        if place:
            yield _field("  new", anchor.change.new)
    # The change of an edited quote shows only its own words.
    for part in anchor.parts if anchor.verdict == "edited" else ():
        if part.name not in ("words", "links") and part.old != part.new:
            change = compare(part.old, part.new)
            yield _field(f"  {part.name}, old", change.old)
            yield _field(f"  {part.name}, new", change.new)


def _changes(waiting: Waiting) -> Iterator[str]:
    task = waiting.case.task
    for anchor in task.changes:
        yield from _stale_span(waiting, anchor)
    for number, passage in enumerate(task.passages, 1):
        if passage.proposed and passage.origin.proposed_by and task.kind == "confirm" and not passage.holds:
            by, place = ", ".join(passage.origin.proposed_by), passage.excerpt.place
            yield _field(f"alternative [{number}] in {place.doc_id}, from {by}", passage.excerpt.text)
    told = {anchor.reason for anchor in task.changes}
    for number, new in task.new_text.items():
        told.add(reason := new_text_reason(number, new))
        yield f"  {reason}"
        if any(anchor.place == new.place for anchor in task.changes):
            continue  # It is shown above, as the proposal.
        if new.change:
            yield _field("  old", new.change.old)
        yield _field("  new", new.change.new if new.change else new.text)
    yield from (f"  {reason}" for reason in task_reasons(task) if reason not in told)
    yield from (_field("note", note) for note in waiting.case.notes)


def _field(name: str, value: object) -> str:
    return f"  {name}: " + str(value).replace("\n", "\n" + " " * (len(name) + 4))
