"""An item's evidence and retrieved passages, as a page shows them."""

from collections.abc import Iterator

from goldspan.core.model.chunk import Place
from goldspan.core.model.run import Retrieved
from goldspan.features.evaluate.result_texts import ResultTexts
from goldspan.features.evaluate.rules.result import EvidenceFound, ItemScore
from goldspan.services.pages.items import Badge, ItemPart, Mark, ShownPassage

_LONGEST_PASSAGE = 2000
_LEAD = 200
_FORBIDDEN = Badge("the asker may not read this", "bad")


def evidence_part(item: ItemScore, texts: ResultTexts, heading: str = "Evidence") -> ItemPart:
    """Shows each entry of the evidence, and whether the top k hold it."""
    passages = []
    for number, entry in enumerate(item.evidence):
        badges = [_found_badge(item.found[number], texts.result.k)] if item.found else []
        for at, span in enumerate(entry):
            shown = _shown(span, item, texts)._replace(marks=())
            passages.append(shown._replace(label="or") if at else shown._replace(badges=badges))
    return ItemPart(heading, passages=passages, searched=True)


def retrieved_parts(item: ItemScore, texts: ResultTexts) -> Iterator[ItemPart]:
    """Shows the top k, what matters below them, the citations, and the item's open leads."""
    k = texts.result.k
    top = [_ranked(rank, one, item, texts) for rank, one in enumerate(item.retrieved[:k], 1)]
    yield ItemPart(f"Retrieved, top {k}", ["Nothing."] * (not top), top)
    gold = item.gold_places if any(one.share < 1 for one in item.found) else []
    below = [
        _ranked(rank, one, item, texts)
        for rank, one in enumerate(item.retrieved[k:], k + 1)
        if one in item.leaks or any(place.overlap(span) for place in one.places for span in gold)
    ]
    yield ItemPart(f"Retrieved below rank {k}", passages=below)
    if item.cited is not None:
        yield ItemPart("Cited", ["Nothing."] * (not item.cited), [_cited(c, item, texts) for c in item.cited])
    yield ItemPart(
        "New text that nobody has looked at", passages=[_shown(s, item, texts) for s in item.leads]
    )


def _found_badge(found: EvidenceFound, k: int) -> Badge:
    if found.share == 1:
        return Badge("retrieved", "good")
    if not found.in_chunks:
        return Badge("no chunk contains it", "ingestion")
    return Badge(
        f"only {min(found.share, 0.99):.0%} retrieved" if found.share else f"not in the top {k}", "bad"
    )


def _ranked(rank: int, passage: Retrieved, item: ItemScore, texts: ResultTexts) -> ShownPassage:
    shown = _shown(passage, item, texts)
    badges = [_FORBIDDEN] * (passage in item.leaks)
    if passage.share < 1 or not passage.places:
        placed = f"{min(passage.share, 0.99):.0%} is in the corpus" if passage.places else "not in the corpus"
        badges.append(Badge(placed, "doubt"))
    if not passage.places and rank in item.unplaced and item.id not in texts.withheld:
        shown = ShownPassage(shown.source, item.unplaced[rank])
    return shown._replace(label=f"{rank}.", badges=badges, folded=not (shown.marks or badges))


def _cited(passage: Retrieved, item: ItemScore, texts: ResultTexts) -> ShownPassage:
    shown = _shown(passage, item, texts)._replace(folded=True)
    if passage.places and passage in item.retrieved:
        return shown._replace(label=f"{item.retrieved.index(passage) + 1}.")
    return shown._replace(badges=[Badge("was not retrieved", "bad")])


def _shown(passage: Retrieved, item: ItemScore, texts: ResultTexts) -> ShownPassage:
    """A passage that stands in several stretches shows them one below the other."""
    if not passage.places:
        return ShownPassage(passage.doc_id or "", absent="It has no place in the corpus.")
    source = ", ".join(dict.fromkeys(place.doc_id for place in passage.places))
    text, marks = "", list[tuple[int, int, Mark]]()
    for place in sorted(passage.places):
        document = texts.document(place, item.expects_refusal)
        if document.absent:
            return ShownPassage(source, absent=document.absent)
        start, end, own = _window(place, item.gold_places)
        text += "\n… " if text else "… " * (start > place.start_char)
        marks += [(first - start + len(text), last - start + len(text), "evidence") for first, last in own]
        text += document.text[start:end] + " …" * (end < place.end_char)
    return ShownPassage(source, text, marks)


def _window(place: Place, gold: list[Place]) -> tuple[int, int, list[tuple[int, int]]]:
    """Cuts a long passage to the stretch in which its evidence starts, and gives the ranges to mark."""
    _, start, end = place
    touching = sorted(span for span in gold if span.overlap(place))
    if place.length > _LONGEST_PASSAGE:
        start = max(start, touching[0].start_char - _LEAD) if touching else start
        end = min(end, start + _LONGEST_PASSAGE)
    ranges, position = [], start
    for _, first, last in touching:
        if (first := max(first, position)) < (last := min(last, end)):
            ranges.append((first, last))
            position = last
    return start, end, ranges
