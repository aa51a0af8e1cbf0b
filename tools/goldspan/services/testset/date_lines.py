"""Documents whose date line, such as `Effective date: ...`, has changed since they were cited."""

from collections.abc import Iterable
from typing import NamedTuple

from goldspan.core.model.chunk import Place
from goldspan.core.model.errors import Finding
from goldspan.core.model.verdict import Judged
from goldspan.services.repository.corpus import Corpus

_REMEDY = (
    "Nothing waits for review. See whether the date matters to its items; "
    "`goldspan review start ID` confirms one under the new date."
)


class ChangedDate(NamedTuple):
    """A document's date lines as they were pinned, and today."""

    doc_id: str
    old: tuple[str, ...]
    new: tuple[str, ...]

    def finding(self) -> Finding:
        """Words the change as a warning."""
        sides = ((self.old, self.new), (self.new, self.old))
        old, new = ("; ".join(f'"{line}"' for line in own if line not in other) for own, other in sides)
        cause = f"its date line was {old or 'absent'}, and is now {new or 'gone'}"
        return Finding("date-changed", cause, _REMEDY, f"corpus/{self.doc_id}", severity="warning")


def changed_dates(corpus: Corpus, judged: Iterable[Judged]) -> list[ChangedDate]:
    """Finds each such document once, however many items cite it."""
    pinned: dict[str, dict[tuple[str, ...], Place]] = {}
    for anchor in (anchor for one in judged for entry in one.gold for anchor in entry):
        if (context := anchor.span.context) and context.date_lines and anchor.place:
            pinned.setdefault(anchor.place.doc_id, {})[context.date_lines] = anchor.place
    found = []
    for doc_id, versions in sorted(pinned.items()):
        today = corpus.page(doc_id, "seen").around(next(iter(versions.values()))).date_lines
        if old := next((lines for lines in versions if set(lines) - set(today)), None):
            found.append(ChangedDate(doc_id, old, today))
    return found
