"""What a record carries, unseen, so that its responses find their way back to their task."""

from goldspan.core.model.item import Behavior
from goldspan.core.model.record import Record, digest_of
from goldspan.core.model.reviews import Count, Kind, Layer
from goldspan.features.review.rules.refusals import Language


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
    proposes: bool = False
    """The answer box started with another answer than the reference answer."""
    new_text: tuple[Count, ...] = ()
    """The numbers of the passages that are new text."""

    @property
    def asks(self) -> tuple[str, str, int, Layer]:
        """What identifies the request, whatever its batch."""
        return self.testset, self.seen, self.round, self.layer


def box_digest(text: str) -> str:
    """Digests a text box. Browsers and spreadsheets change white space, so that does not count."""
    return digest_of("".join(text.split()))[:8]
