"""Which of a result's items may hold confidential text."""

from collections.abc import Mapping

from goldspan.core.model.item import Item
from goldspan.core.model.verdict import Judged
from goldspan.features.evaluate.rules.result import ItemScore, Result, StaleItem, Withheld
from goldspan.services.testset.outlet_gate import OutletGate


def withheld_items(
    gate: OutletGate, result: Result, items: Mapping[str, Item | Judged]
) -> dict[str, Withheld]:
    """Asks the gate about each item of the result. `items` are those that the testset has."""
    found: dict[str, Withheld] = {}
    scored_and_stale: list[ItemScore | StaleItem] = [*result.items, *result.stale]
    for one in scored_and_stale:
        if not gate.allows_text(one.question):
            found[one.id] = "question"
        elif not _allows(gate, one) or (one.id in items and not gate.allows_item(items[one.id])):
            found[one.id] = "answer"
    return found


def _allows(gate: OutletGate, one: ItemScore | StaleItem) -> bool:
    if isinstance(one, StaleItem):
        return gate.allows_text(*one.reasons)
    passages = [*one.retrieved, *(one.cited or ()), *(span for entry in one.evidence for span in entry)]
    texts = [one.answer, one.reference, *one.reasons, *one.key_points, *one.forbidden_claims]
    texts += [*(opinion.reason for opinion in one.opinions), *(turn.content for turn in one.history)]
    texts += one.unplaced.values()
    return gate.allows_reply(passages, *texts, refuse=one.expects_refusal) and all(
        map(gate.allows_document, {place.doc_id for passage in passages for place in passage.places})
    )
