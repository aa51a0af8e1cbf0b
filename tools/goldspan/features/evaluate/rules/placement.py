"""Retrieved text that the corpus does not hold, so that no score is lowered in silence."""

from collections.abc import Iterator, Sequence

from goldspan.core.model.errors import Finding
from goldspan.core.model.run import Run
from goldspan.features.evaluate.rules.cautions import caution
from goldspan.features.evaluate.rules.evidence import shares
from goldspan.features.evaluate.rules.items import AnsweredItem
from goldspan.features.evaluate.rules.result import Placement

_WHY = "The system's index may be of an older corpus or another parser's text."


def placement(run: Run, cases: Sequence[AnsweredItem]) -> Placement | None:
    """Counts the passages that are not placed whole. Returns None if there are none."""
    placed = [_shares_placed(run, case) for case in cases]
    short = [case for case, own in zip(cases, placed, strict=True) if min(own, default=1) < 1]
    if not short:
        return None
    return Placement(
        passages=sum(map(len, placed)),
        partly_placed=sum(0 < share < 1 for own in placed for share in own),
        unplaced=sum(own.count(0) for own in placed),
        lowered=tuple(case.item.id for case in short if _lacks_evidence(case)),
    )


def placement_warnings(run: Run, cases: Sequence[AnsweredItem]) -> Iterator[Finding]:
    """Names the items with a passage that has no place, and those that a partly placed one may have cost."""
    placed = [(case, _shares_placed(run, case)) for case in cases]
    unplaced = [case.item.id for case, own in placed if 0 in own]
    what = "retrieved text that the corpus does not contain"
    yield from caution("unplaced-passage", what, unplaced, f"Such a passage earns nothing. {_WHY}")
    in_part = [case.item.id for case, own in placed if any(0 < s < 1 for s in own) and _lacks_evidence(case)]
    what = "retrieved text that the corpus contains only in part"
    yield from caution("partly-placed-passage", what, in_part, f"Only that part earns anything. {_WHY}")


def _shares_placed(run: Run, case: AnsweredItem) -> list[float]:
    given = () if case.omitted else run.replies[case.item.id].retrieved
    return [one.share if one.doc_id else 0.0 for own, one in zip(given, case.retrieved, strict=True) if own]


def _lacks_evidence(case: AnsweredItem) -> bool:
    places = [place for passage in case.retrieved for place in passage.places]
    return min(shares(case.entries, places), default=1) < 1
