"""A result's items as the rows of a page."""

from collections.abc import Collection, Iterator, Sequence

from goldspan.features.evaluate.render.meanings import LAYERS, basis_words
from goldspan.features.evaluate.render.page_passages import evidence_part, retrieved_parts
from goldspan.features.evaluate.result_texts import ResultTexts
from goldspan.features.evaluate.rules.metrics import headline, usage_text
from goldspan.features.evaluate.rules.result import ItemScore, Result, StaleItem
from goldspan.services.pages.items import HIGH_RISK, Badge, ItemPart, PageItem, asking_parts

_WITHHELD = "Its answers and reasons are withheld, since they may contain confidential or restricted text."
_IN_DOUBT = "New text may affect this item, so the label may be at fault. See `goldspan review list`."


def result_rows(texts: ResultTexts) -> list[PageItem]:
    """Lists every item: the failures, high-risk ones first, then those set aside, then the rest."""
    result, omitted = texts.result, set(texts.result.omitted)
    failed = [item for item in result.items if item.blame]
    failed.sort(key=lambda item: (item.id in omitted, item.blame != "permission", not item.high_risk))
    others = [item for item in result.items if not item.blame]
    others.sort(key=lambda item: item.metrics.get(result.main_metric, 2))
    return [
        *(_row(item, texts, omitted) for item in failed),
        *(_stale_row(one, texts) for one in result.stale),
        *(_row(item, texts, omitted) for item in others),
    ]


def status_of(item: ItemScore, result: Result, omitted: Collection[str]) -> Badge:
    """Says in a word how an item fared."""
    if item.id in omitted:
        return Badge("omitted", "doubt")
    if item.blame:
        return Badge(item.blame, item.blame)
    if "pass" in item.metrics:
        return Badge("passed", "good")
    return Badge("not measured" if result.split else "scored")


def title_of(one: ItemScore | StaleItem, texts: ResultTexts) -> str:
    """Gives an item's question, where there is one that may be shown."""
    return "(a confidential question)" if texts.withheld.get(one.id) == "question" else one.question or one.id


def label_parts(item: ItemScore, texts: ResultTexts) -> Iterator[ItemPart]:
    """Yields what the testset says: how the question is asked, and what a right answer is."""
    shown = item.id not in texts.withheld
    yield from asking_parts(item.history if shown else (), item.asker)
    if shown:
        yield ItemPart("Reference", [item.reference], searched=True)
        yield ItemPart("An answer must say", item.key_points, searched=True)
        yield ItemPart("An answer must not say", item.forbidden_claims, searched=True)


def reply_parts(item: ItemScore, texts: ResultTexts, omitted: bool) -> Iterator[ItemPart]:
    """Yields why the item failed, if it did, and what the system and the judges said."""
    shown = item.id not in texts.withheld
    why: Sequence[str] = ["The run omits this item, so it scores zero."] * omitted
    if item.blame and not omitted:
        why = item.reasons if shown and item.reasons else [LAYERS[item.blame][0]]
    yield ItemPart("Why", [*why, _IN_DOUBT * item.label_in_doubt])
    if not shown:
        yield ItemPart("Withheld", [_WITHHELD])
    elif item.answer is not None and not omitted:
        yield ItemPart("Answer", [item.answer.strip() or "(empty)"], searched=True)
    opinions = [
        (
            f"{one.judge}: {one.metric}",
            ("not measured" if one.value is None else f"{one.value:.2f}")
            + f" · {one.reason}" * bool(shown and one.reason),
        )
        for one in item.opinions
    ]
    yield ItemPart("Judges", facts=opinions)


def scores_part(item: ItemScore, k: int) -> ItemPart:
    """Lists the item's scores and usage, and what decided it."""
    scores = " · ".join(f"{name}\u00a0{item.metrics[name]:.2f}" for name in headline(k, item.metrics))
    facts = [
        ("decided by", basis_words(item.decided_by) if item.decided_by else ""),
        ("scores", scores),
        ("not measured", ", ".join(item.unmeasured)),
        *((name.replace("_", " "), usage_text(value)) for name, value in item.usage.items()),
    ]
    return ItemPart("Scores", facts=[fact for fact in facts if fact[1]])


def about_part(item: ItemScore) -> ItemPart:
    """Lists the item's type, difficulty, risk and tags."""
    facts = [(name.replace("_", " "), ", ".join(values)) for name, values in item.slices.items()]
    return ItemPart("About the item", facts=facts + [("group", item.group or "")] * bool(item.group))


def _row(item: ItemScore, texts: ResultTexts, omitted: Collection[str]) -> PageItem:
    result, is_omitted = texts.result, item.id in omitted
    status = status_of(item, result, omitted)
    layer = [item.blame] if item.blame and not is_omitted else []
    outcomes = ["failed"] * bool(item.blame) + [status.text] * (not layer)
    badges = [HIGH_RISK] * item.high_risk + [Badge("label in doubt", "doubt")] * item.label_in_doubt
    changed = ["newly failed"] * bool(result.baseline and item.id in result.baseline.newly_failed)
    badges += [Badge(words, "bad") for words in changed]
    if "pass" not in item.metrics and (value := item.metrics.get(result.main_metric)) is not None:
        badges.append(Badge(f"{result.main_metric} {value:.2f}"))
    filters: dict[str, Sequence[str]] = {
        "outcome": outcomes + changed + ["label in doubt"] * item.label_in_doubt,
        "layer": layer,
        **item.slices,
        "decided_by": [basis_words(item.decided_by)] if item.decided_by and not is_omitted else [],
        "document": list(dict.fromkeys(place.doc_id for place in item.gold_places)),
        "failed_gate": [gate.name for gate in result.failed_gates if item.id in gate.items],
    }
    said = [*reply_parts(item, texts, is_omitted), *label_parts(item, texts)]
    found = [evidence_part(item, texts), *(retrieved_parts(item, texts) if result.split else ())]
    columns = [said, found, [about_part(item)], [scores_part(item, result.k)]]
    return PageItem(item.id, title_of(item, texts), status, badges, filters, columns)


def _stale_row(one: StaleItem, texts: ResultTexts) -> PageItem:
    reasons = () if one.id in texts.withheld else one.reasons
    why = ItemPart("Why", [*reasons, "It is under review, so it is not scored. See `goldspan review list`."])
    filters = {"outcome": ["set aside"], "hallucination_risk": ["high"] * one.high_risk}
    status = Badge("set aside", "doubt")
    return PageItem(one.id, title_of(one, texts), status, [HIGH_RISK] * one.high_risk, filters, [[why]])
