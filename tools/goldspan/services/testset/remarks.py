"""What has changed about a cited document and needs no review, such as its date line."""

from collections.abc import Iterable

from goldspan.core.model.errors import Finding
from goldspan.core.model.verdict import Judged

_REMEDY = (
    "Its items stay as they are. See whether this matters to them; "
    "`goldspan review start ID` confirms one under today's text."
)


def remarks(judged: Iterable[Judged]) -> dict[str, str]:
    """Gives one remark for each such document, however many items cite it."""
    anchors = (anchor for one in judged for entry in one.gold for anchor in entry if anchor.remark)
    return dict(sorted((anchor.place.doc_id, anchor.remark) for anchor in anchors if anchor.place))


def remark_warnings(judged: Iterable[Judged]) -> list[Finding]:
    """Words each document's remark as a warning."""
    return [
        Finding("date-changed", remark, _REMEDY, f"corpus/{doc_id}", severity="warning")
        for doc_id, remark in remarks(judged).items()
    ]
