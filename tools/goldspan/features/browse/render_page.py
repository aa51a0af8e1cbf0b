"""A testset as one HTML page, for people who do not use a terminal."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from goldspan.core.model.chunk import Place
from goldspan.core.model.verdict import Anchor
from goldspan.core.splitting.strata import DIMENSIONS
from goldspan.features.browse.overview import TestsetOverview
from goldspan.features.browse.rules.filters import ListedItem
from goldspan.services.pages.items import (
    CONFIDENTIAL,
    HIGH_RISK,
    Badge,
    ItemPart,
    Mark,
    PageItem,
    ShownPassage,
    asking_parts,
)
from goldspan.services.pages.page import render_page

_STATES = {
    "review": Badge("review", "bad"),
    "draft": Badge("draft", "doubt"),
    "ok": Badge("ok", "good"),
    "retired": Badge("retired"),
}
_WAITS_FOR = {
    "label": "waits for a label",
    "arbitration": "waits for arbitration",
    "audit": "waits for an audit",
    "apply": "settled, not yet applied",
}
_BEHAVIORS = {
    "answer": "",
    "abstain": "The system should say that the documents do not answer this.",
    "clarify": "The system should ask what is meant.",
    "refuse": "The system should refuse, since the asker may not read the answer.",
}
_HIDDEN = {
    "holdout": "The holdout is hidden, so that nobody tunes a system to it.",
    "question": "Its text is hidden, since it is confidential or restricted.",
    "answer": "Its answer and evidence are hidden, since they are confidential or restricted.",
}
_CHANGED_WORDS = re.compile(r"\[-(.*?)-\]|\{\+(.*?)\+\}", re.DOTALL)


def testset_html(overview: TestsetOverview) -> str:
    """Renders the overview as one page that loads nothing."""
    order = list(_STATES)
    items = sorted(
        overview.items,
        key=lambda one: (not one.waits_for, order.index(one.state), one.item.id in overview.hidden),
    )
    ready = [one for one in items if one.item.status == "ready"]
    waiting = [
        (one, _title(one, overview), _reasons(one, overview), _WAITS_FOR[one.waits_for])
        for one in items
        if one.waits_for
    ]
    held_out = [one for one in ready if one.judged.entry.split == "holdout"]
    return render_page(
        __package__,
        "testset.html",
        [_page_item(one, overview) for one in items],
        overview=overview,
        states=Counter(one.state for one in items),
        splits=Counter(one.judged.entry.split for one in items),
        by_people=sum(not one.item.labelled_by for one in ready),
        waiting=waiting,
        held_out=Counter((name, *one.fields[name]) for one in held_out for name in DIMENSIONS),
        gaps={(gap.field, gap.value): gap for gap in overview.coverage.gaps},
    )


def _title(one: ListedItem, overview: TestsetOverview) -> str:
    titles = {"holdout": "(a question of the holdout)", "question": "(a confidential question)"}
    return titles.get(overview.hidden.get(one.item.id, ""), one.item.question)


def _reasons(one: ListedItem, overview: TestsetOverview) -> Sequence[str]:
    """A reason may quote a document, so a hidden item has only its verdicts."""
    if one.item.id not in overview.hidden and all(new.place in overview.texts for new in one.judged.new_text):
        return one.reasons
    verdicts = [f"evidence: {anchor.verdict.replace('_', ' ')}" for _, anchor in one.judged.stale]
    return verdicts + ["new text may affect it"] * bool(one.judged.new_text)


def _page_item(one: ListedItem, overview: TestsetOverview) -> PageItem:
    item, fields, hidden = one.item, one.fields, overview.hidden.get(one.item.id)
    badges = [Badge(_WAITS_FOR[one.waits_for], "doubt")] if one.waits_for else []
    badges += [HIGH_RISK] * (item.hallucination_risk == "high")
    badges += [Badge(split) for split in fields["split"] if split != "dev"]
    why = ItemPart("Why it waits", _reasons(one, overview) if one.waits_for else ())
    facts = [(name.replace("_", " "), ", ".join(values)) for name, values in fields.items() if values]
    facts += [("labelled by", item.labelled_by or "people")] * (item.status == "ready")
    about = ItemPart("About the item", facts=facts[1:])
    if hidden:
        columns = [[why, ItemPart("Hidden", [_HIDDEN[hidden]])], [about]]
    else:
        columns = [[why, *_label_parts(one), about], list(_evidence_parts(one, overview))]
    return PageItem(item.id, _title(one, overview), _STATES[one.state], badges, fields, columns)


def _label_parts(one: ListedItem) -> Iterator[ItemPart]:
    item = one.item
    yield from asking_parts(item.history, item.asker)
    yield ItemPart("Expected behaviour", [_BEHAVIORS[item.expected_behavior]])
    yield ItemPart("Reference answer", [item.ground_truth_answer], searched=True)
    yield ItemPart("An answer must say", list(map(str, item.key_points)), searched=True)
    yield ItemPart("An answer must not say", list(map(str, item.forbidden_claims)), searched=True)
    yield ItemPart("Notes", [item.notes], searched=True)


def _evidence_parts(one: ListedItem, overview: TestsetOverview) -> Iterator[ItemPart]:
    evidence = [
        passage
        for number, anchors in enumerate(one.judged.anchors, 1)
        for at, anchor in enumerate(anchors)
        for passage in _evidence(anchor, "or" if at else f"{number}.", overview)
    ]
    yield ItemPart("Evidence", passages=evidence, searched=True)
    yield ItemPart("Quotes that were found in no document", one.item.unanchored, searched=True)
    new_text = [
        _in_context(new.place, overview)._replace(badges=[Badge(new.kind, "doubt")])
        for new in one.judged.new_text
    ]
    yield ItemPart("New text", passages=new_text)


def _evidence(anchor: Anchor, label: str, overview: TestsetOverview) -> Iterator[ShownPassage]:
    if anchor.holds and anchor.place:
        yield _in_context(anchor.place, overview)._replace(label=label)
        return
    verdict = [Badge(anchor.verdict.replace("_", " "), "bad")]
    old = _with_changes(anchor.change.old) if anchor.change else (anchor.span.words, [])
    yield ShownPassage(anchor.span.doc_id, *old, label=f"{label} Before", badges=verdict)
    if anchor.place and anchor.change and anchor.verdict != "edited":
        yield ShownPassage(anchor.place.doc_id, *_with_changes(anchor.change.new), label="Changed to")
    if anchor.place:
        yield _in_context(anchor.place, overview)._replace(label="Today")


def _in_context(place: Place, overview: TestsetOverview) -> ShownPassage:
    if place not in overview.texts:
        return ShownPassage(place.doc_id, absent=CONFIDENTIAL)
    title, before, text, after = overview.texts[place]
    return ShownPassage(title, before + text + after, [(len(before), len(before + text), "evidence")])


def _with_changes(marked: str) -> tuple[str, list[tuple[int, int, Mark]]]:
    """Takes the signs out of a `Change`'s text, and gives the ranges that they marked."""
    text, position = "", 0
    marks: list[tuple[int, int, Mark]] = []
    for found in _CHANGED_WORDS.finditer(marked):
        text += marked[position : found.start()]
        words, position = found[1] or found[2] or "", found.end()
        marks.append((len(text), len(text + words), "removed" if found[1] else "added"))
        text += words
    return text + marked[position:], marks
