"""The answers of a saved result, with what a person or a judge holds each against."""

from pathlib import Path
from typing import NamedTuple

from goldspan.core.model.errors import InputError
from goldspan.core.model.item import Item
from goldspan.core.text.messages import first_few
from goldspan.features.evaluate.results import saved_result
from goldspan.features.evaluate.rules.fitted import FittedMetric, JudgedAnswer
from goldspan.features.evaluate.rules.judging import reference_of
from goldspan.features.evaluate.rules.result import ItemScore, Result
from goldspan.services.repository.corpus import text_digest
from goldspan.services.repository.project import Project
from goldspan.services.testset.files import load_testsets


class SavedAnswers(NamedTuple):
    """What can be labelled in a result."""

    result: Result
    answers: dict[str, JudgedAnswer]
    incomplete: list[str]
    """The items with a passage that the corpus does not hold, and whose text a result does not keep."""
    dev_items: list[Item]


def saved_answers(project: Project, path: Path, metric: FittedMetric) -> SavedAnswers:
    """Reads the answers to which the metric applies. A result that shows the holdout is refused."""
    if not (result := saved_result(path)):
        raise InputError.of(
            "not-a-result", "is not a saved result", "Make one with `goldspan score RUN`.", file=path
        )
    entries = {
        entry.item.id: entry
        for testset in load_testsets(project)
        if testset.name == result.testset
        for entry in testset
    }
    held_out = [one.id for one in result.items if one.id in entries and entries[one.id].split == "holdout"]
    if result.split == "holdout" or held_out:
        cause = (
            "is a result of the holdout"
            if result.split == "holdout"
            else f"has items that are now in the holdout ({first_few(held_out)})"
        )
        remedy = "A judge must not learn from the holdout. Score the dev split, and use that result."
        raise InputError.of("holdout", cause, remedy, file=path)
    answers, incomplete = {}, []
    for one in result.items:
        if one.answer is None or "answer" not in one.slices.get("expected_behavior", ()):
            continue
        if metric == "faithfulness":
            answers[one.id] = JudgedAnswer(
                one.question or "", one.answer, _passages(project, result, one, path)
            )
            incomplete += [one.id] * any(p.characters and not p.places for p in one.retrieved[: result.k])
        elif reference := one.reference or (reference_of(entries[one.id].item) if one.id in entries else ""):
            answers[one.id] = JudgedAnswer(one.question or "", one.answer, (reference,))
    if not answers:
        remedy = "Score a run that has answers. For correctness, items need a reference or key points."
        raise InputError.of("no-answers", f"has no answer to which {metric} applies", remedy, file=path)
    dev = [entry.item for entry in entries.values() if entry.split == "dev" and entry.item.status == "ready"]
    return SavedAnswers(result, answers, incomplete, dev)


def _passages(project: Project, result: Result, item: ItemScore, path: Path) -> tuple[str, ...]:
    texts = []
    for place in (place for passage in item.retrieved[: result.k] for place in passage.places):
        text = project.corpus.text(place.doc_id) if place.doc_id in project.corpus else None
        if text is None or not text_digest(text).startswith(result.documents.get(place.doc_id, "")):
            cause = f"corpus/{place.doc_id} has changed since this was scored, so its passages cannot be read"
            raise InputError.of(
                "stale-result", cause, "Check out the corpus of that time, or run and score again.", file=path
            )
        texts.append(text[place.start_char : place.end_char])
    return tuple(dict.fromkeys(texts))
