"""Items as pytest tests. The plug-in imports this only once a test asks for an item."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import pytest

from goldspan.api.arguments import ItemFilter, Several, file_errors, wrong_type
from goldspan.api.items import ResolvedItem, chosen_entries, resolved_item
from goldspan.api.repository import open as open_repository
from goldspan.core.model.errors import InputError
from goldspan.core.model.framework_objects import reply_fields
from goldspan.core.model.item import Risk, Split
from goldspan.core.model.record import Record, validate
from goldspan.core.model.run import Reply
from goldspan.features.evaluate.asking import request_of
from goldspan.features.evaluate.functions import as_function, calling, function_name
from goldspan.features.evaluate.rules.evidence import shares
from goldspan.features.evaluate.rules.result import ItemScore
from goldspan.features.evaluate.score import open_scoring_set
from goldspan.features.evaluate.single import ItemScorer
from goldspan.services.repository.project import Project
from goldspan.services.testset.files import DEFAULT_TESTSET

_SCORERS = pytest.StashKey[dict[tuple[Path, str, Split], ItemScorer]]()


class ItemTest:
    """The pytest fixture `goldspan_item`: the resolved `item`, and the `request` that a system gets."""

    def __init__(self, item: ResolvedItem, scorer: ItemScorer) -> None:
        self.item: ResolvedItem = item
        self.request: dict[str, Any] = request_of(item.item)
        self._scorer = scorer

    def __repr__(self) -> str:
        return f"<ItemTest {self.item.id}>"

    def check(self, system: Callable[..., object] | Mapping[str, Any] | list[Any]) -> ItemScore:
        """Fails the test unless the reply passes by the rules of `goldspan score`, and returns its scores.

        `system` is a function or coroutine function to ask, or the reply that one gave.
        """
        __tracebackhide__ = True
        system = as_function(system)
        given = calling(system)(self.request) if callable(system) else system
        fields = reply_fields(given)
        if not isinstance(fields, Mapping):
            raise wrong_type("reply", given, "a list of passages, or a dictionary with `retrieved`")
        reply = validate(Reply, {**fields, "id": self.item.id})
        score = self._scorer.score(reply, function_name(system) if callable(system) else "pytest")
        if score.blame:
            pytest.fail("\n".join(self._failure_lines(score)), pytrace=False)
        if "pass" not in score.metrics:
            pytest.skip("nothing was measured: the item has nothing to retrieve, and the reply has no answer")
        return score

    def _failure_lines(self, score: ItemScore) -> Iterator[str]:
        item = self.item.item
        expected = [] if item.expected_behavior == "answer" else [f"({item.expected_behavior})"]
        yield f"blame: {score.blame} ({'; '.join(score.reasons)})"
        yield f"question: {item.question}"
        yield f"expected: {' '.join([*expected, item.ground_truth_answer or '(no reference answer)'])}"
        yield f"given: {score.answer or '(no answer)'}"
        scoring_set = self._scorer.scoring_set
        entries = scoring_set.gold[item.id]
        places = [place for one in score.retrieved[: self._scorer.settings.k] for place in one.places]
        for entry, share in zip(entries, shares(entries, places), strict=True):
            if share < 1:
                doc_id, start, end = place = entry[0].place
                text = scoring_set.project.corpus.text_at(place)
                yield f"missing evidence: {doc_id} {start}-{end}: {text}"


class _Marker(Record):
    path: Path | None = None
    testset: str = DEFAULT_TESTSET
    split: Split | None = None
    tag: Several[str] = ()
    risk: Several[Risk] = ()


@file_errors()
def item_parameters(metafunc: pytest.Metafunc) -> list[Any]:
    """Makes a parameter for each item that both the test's marker and the command line select."""
    config, mark = metafunc.config, metafunc.definition.get_closest_marker("goldspan")
    if mark and mark.args:
        raise InputError.of(
            "usage", "the marker takes only named arguments", 'Write `split="dev"`, and so on.'
        )
    marker = validate(_Marker, mark.kwargs if mark else {})
    options = {name: config.getoption(f"goldspan_{name}") for name in ("split", "tag", "risk")}
    asked = validate(ItemFilter, options)
    split = marker.split or next(iter(asked.split), "dev")
    if asked.split and split not in asked.split:
        return []
    folder = config.rootpath / marker.path if marker.path else metafunc.definition.path.parent
    scorer = _scorer(config, open_repository(folder).root, marker.testset, split)
    testset = scorer.scoring_set.testset
    marked = chosen_entries(testset, ItemFilter(split=(split,), tag=marker.tag, risk=marker.risk))
    if not marked:
        raise InputError.of(
            "no-items", f"the marker selects no item of {split}", "Change its `tag` or `risk`."
        )
    ids = {entry.item.id for entry in marked} & {entry.item.id for entry in chosen_entries(testset, asked)}
    items = (resolved_item(one) for one in scorer.scoring_set.resolved if one.judged.entry.item.id in ids)
    return [pytest.param(ItemTest(item, scorer), id=item.id, marks=_marks(item)) for item in items]


def _scorer(config: pytest.Config, root: Path, testset: str, split: Split) -> ItemScorer:
    """All tests of a session share one, so the evidence is resolved once."""
    scorers = config.stash.setdefault(_SCORERS, {})
    if (key := (root, testset, split)) not in scorers:
        scorers[key] = ItemScorer(open_scoring_set(Project.open(root), testset, split), "pytest")
    return scorers[key]


def _marks(item: ResolvedItem) -> list[pytest.MarkDecorator]:
    reason = f"{item.id} is under review: {'; '.join(item.reasons)}"
    return [pytest.mark.skip(reason=reason)] if item.state == "review" else []
