"""Whether a ready item's evidence is pinned, still holds, and suits the asker."""

import shlex
from collections.abc import Iterator

from goldspan.core.anchoring.verdicts import EDITED_BY_HAND, PIN_AGAIN
from goldspan.core.model.entry import Entry
from goldspan.core.model.errors import Finding
from goldspan.core.model.verdict import Anchor, Judged
from goldspan.features.check.rules.problem import Problem, problem

QUEUED = frozenset({"evidence-missing", "evidence-review", "evidence-access", "new-text-conflict"})
"""The codes of an item that is under review."""
_REVIEW = "Run `goldspan review start` to confirm, correct or retire the item."


def edited_quote(entry: Entry) -> Finding:
    """The finding for a quote that was edited after it was pinned."""
    return entry.finding("quote-edited", EDITED_BY_HAND, PIN_AGAIN.replace("ID", entry.item.id))


def evidence_problems(judged: Judged) -> Iterator[Problem]:
    """Finds an item's spans that are unpinned, edited or stale, and rights that do not fit."""
    entry = judged.entry
    stale = [anchor for _, anchor in judged.stale]
    for anchor in (anchor for anchors in judged.anchors for anchor in anchors):
        span = anchor.span
        if span.edited_by_hand:
            yield Problem(edited_quote(entry), span.quote)
        elif span.context is None:
            yield _unpinned(entry, anchor)
        elif anchor in stale:
            code = "evidence-missing" if anchor.verdict == "deleted" else "evidence-review"
            cause = f"evidence in {span.doc_id} needs review ({anchor.verdict}): {anchor.reason}"
            yield Problem(entry.finding(code, cause, _REVIEW), span.quote, quotes=True)
    if judged.lost_documents:
        remedy = "Write today's path under corpus/ there, quote a passage, or retire the item."
        yield Problem(
            entry.finding("evidence-missing", judged.document_problem, remedy), judged.lost_documents
        )
    if judged.access_problem:
        remedy = "Correct `asker.scopes`, or `expected_behavior`: use `refuse` if the asker may not read it."
        yield Problem(entry.finding("evidence-access", judged.access_problem, remedy), judged.access_problem)


def new_text_problems(judged: Judged) -> Iterator[Problem]:
    """Reports an item's conflicts, and its best lead."""
    entry = judged.entry
    lead_code = "abstain-answered" if entry.item.expected_behavior == "abstain" else "new-text"
    remedy = f"Read it with `goldspan review start {shlex.quote(entry.item.id)}`, and adopt or dismiss it."
    for one in judged.conflicts or judged.new_text[:1]:
        code = "new-text-conflict" if one.kind == "conflict" else lead_code
        cause = f"new text in corpus/{one.place.doc_id}: {one.reason}"
        yield Problem(entry.finding(code, cause, remedy), one.copy_marks or one.fingerprints)


def _unpinned(entry: Entry, anchor: Anchor) -> Problem:
    quote = anchor.span.quote
    if anchor.holds:
        return problem(entry, "unpinned", "Run `goldspan fmt`.", quote)
    if anchor.verdict == "deleted":
        code, remedy = "evidence-missing", "Copy the quote word for word; `goldspan find` shows the passages."
    else:
        code, remedy = "unpinned", "Choose a place with `start_char` and `end_char`, and run `goldspan fmt`."
    return Problem(entry.finding(code, anchor.reason, remedy), quote, quotes=True)
