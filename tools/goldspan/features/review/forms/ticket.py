"""What a record carries, unseen, so that its responses find their way back to their task."""

from goldspan.core.model.item import Behavior
from goldspan.core.model.record import Record, digest_of
from goldspan.core.model.reviews import Count, Kind, Label, Layer
from goldspan.features.review.rules.refusals import Language


class Acceptance(Record):
    """One item of a record that asks about a shared cause, and the label that accepting gives it."""

    number: Count
    item_id: str
    seen: str
    round: Count
    passages: int
    label: Label


class Ticket(Record):
    """The task that a record asks. Annotators can read it, so it gives nothing away.

    A back end keeps `stored()` whole. Records of the first release have no field that has a default.
    """

    testset: str
    item_id: str
    kind: Kind
    seen: str
    round: Count
    layer: Layer
    batch: str
    passages: int
    language: Language | None = None
    behavior: Behavior | None = None
    """The expected behaviour that was shown."""
    prefilled: dict[str, str] = {}  # noqa: RUF012 - pydantic copies it
    """A digest of what each text box started with, which tells whether a person changed it."""
    proposal: Label | None = None
    """The update that the boxes started with, which a person takes by leaving them as they are."""
    new_text: tuple[Count, ...] = ()
    """The numbers of the passages that are new text."""
    shared: tuple[Acceptance, ...] = ()
    """The items of a record that asks about their cause once for all."""

    @property
    def asks(self) -> tuple[str, str, int, Layer]:
        """What identifies the request, whatever its batch."""
        return self.testset, self.seen, self.round, self.layer

    @property
    def parts(self) -> list["Ticket"]:
        """A ticket for each item that the record asks about."""
        own = {"item_id", "seen", "round", "passages"}
        split = [
            self.model_copy(update={**one.model_dump(include=own), "shared": (one,)}) for one in self.shared
        ]
        return split or [self]

    @property
    def answerless(self) -> bool:
        """Whether the record is known to show no reference answer."""
        return self.behavior is not None and "new_answer" not in self.prefilled


def box_digest(text: str) -> str:
    """Digests a text box. Browsers and spreadsheets change white space, so that does not count."""
    return digest_of("".join(text.split()))[:8]
