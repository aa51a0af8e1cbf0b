"""A comparison as one HTML page, with what got better and worse side by side."""

from collections import Counter

from goldspan.features.evaluate.render import meanings
from goldspan.features.evaluate.render.page_items import (
    about_part,
    label_parts,
    reply_parts,
    scores_part,
    status_of,
    title_of,
)
from goldspan.features.evaluate.render.page_passages import evidence_part, retrieved_parts
from goldspan.features.evaluate.result_texts import ResultTexts
from goldspan.features.evaluate.rules.comparison import Comparison
from goldspan.features.evaluate.rules.metrics import headline, usage_text
from goldspan.services.pages.items import HIGH_RISK, Badge, ItemPart, PageItem
from goldspan.services.pages.page import render_page

_CHANGES = {
    "worse": Badge("worse", "bad"),
    "better": Badge("better", "good"),
    "same": Badge("same"),
    "not compared": Badge("not compared", "doubt"),
}
_SUMMARY = "A saved summary contains no answers or passages."


class _Side:
    """One of the two results, with its items by id."""

    def __init__(self, letter: str, name: str, texts: ResultTexts) -> None:
        self.letter, self.name, self.texts = letter, name, texts
        self.items = {item.id: item for item in texts.result.items}
        self._omitted = set(texts.result.omitted)

    def status(self, item_id: str) -> Badge:
        item = self.items.get(item_id)
        return status_of(item, self.texts.result, self._omitted) if item else Badge("not scored")

    def column(self, item_id: str) -> list[ItemPart]:
        item, status = self.items.get(item_id), self.status(item_id)
        outcome = f"failed: {status.text}" if item and item.blame else status.text
        parts = [ItemPart(f"{self.letter}: {self.name}", [outcome])]
        if item is None:
            return parts
        if item.question:
            parts += [
                *reply_parts(item, self.texts, item_id in self._omitted),
                evidence_part(item, self.texts),
            ]
            parts += retrieved_parts(item, self.texts)
        elif self.texts.result.split:
            parts.append(ItemPart("Reply", [_SUMMARY]))
        return [*parts, scores_part(item, self.texts.result.k)]


def comparison_html(found: Comparison, a: ResultTexts, b: ResultTexts) -> str:
    """Renders a comparison as one page that loads nothing."""
    # One side's reference and reasons say what the other's do, so what either withholds both do.
    withheld = a.withheld | b.withheld | {key: what for key, what in a.withheld.items() if what == "question"}
    first, second = (
        _Side(letter, name, ResultTexts(texts.result, withheld, texts.documents))
        for letter, name, texts in (("A", found.a, a), ("B", found.b, b))
    )
    changes = {flip.id: "worse" for flip in found.regressed} | {flip.id: "better" for flip in found.improved}
    left_out = set(found.left_out)
    for item_id in sorted({*first.items, *second.items} - changes.keys()):
        compared = item_id not in left_out and _scores(item_id, found.metric, first, second)
        changes[item_id] = "same" if compared else "not compared"
    ids = sorted(changes, key=lambda item_id: list(_CHANGES).index(changes[item_id]))
    gates = {gate.name: set(gate.items) for gate in found.gates if not gate.passed}
    rows = {item_id: _row(item_id, changes[item_id], found.metric, first, second, gates) for item_id in ids}
    return render_page(
        __package__,
        "compare.html",
        list(rows.values()),
        found=found,
        rows=rows,
        changes=Counter(changes.values()),
        meanings=meanings,
        usage_text=usage_text,
        metrics=list(dict.fromkeys([found.metric, *headline(found.k, found.metrics)])),
        sides=(a.result, b.result),
    )


def _scores(item_id: str, metric: str, *sides: _Side) -> list[float]:
    """Both sides' scores, or none unless both have one."""
    items = [side.items[item_id] for side in sides if item_id in side.items]
    scores = [item.metrics[metric] for item in items if metric in item.metrics]
    return scores if len(scores) == len(sides) else []


def _row(
    item_id: str, change: str, metric: str, first: _Side, second: _Side, gates: dict[str, set[str]]
) -> PageItem:
    having = [side for side in (second, first) if item_id in side.items]
    side = next((one for one in having if one.items[item_id].question), having[0])
    item = side.items[item_id]
    scores = _scores(item_id, metric, first, second) if metric != "pass" else []
    steps = [f"{score:.2f}" for score in scores] or [one.status(item_id).text for one in (first, second)]
    filters = {
        "change": [change],
        **{f"{one.letter}_outcome": [one.status(item_id).text] for one in (first, second)},
        **item.slices,
        "failed_gate": [name for name, ids in gates.items() if item_id in ids],
    }
    return PageItem(
        item_id,
        title_of(item, side.texts),
        _CHANGES[change],
        [HIGH_RISK] * item.high_risk + [Badge(" → ".join(steps))],
        filters,
        [
            first.column(item_id),
            second.column(item_id),
            list(label_parts(item, side.texts)),
            [about_part(item)],
        ],
    )
