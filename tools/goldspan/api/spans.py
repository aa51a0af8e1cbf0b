"""Pinning a quote in one text and judging it in another, with no repository."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from goldspan.api.arguments import wrong_type
from goldspan.api.views import Row, Viewable, clipped, data_frame
from goldspan.core.anchoring.memory import MemoryCorpus
from goldspan.core.anchoring.pinning import Unpinnable, pin_spans
from goldspan.core.anchoring.verdicts import anchor_spans
from goldspan.core.documents.numbering import with_typed_structure
from goldspan.core.documents.readers import markdown
from goldspan.core.model.errors import InputError
from goldspan.core.model.evidence import Span
from goldspan.core.model.record import validate
from goldspan.core.model.verdict import Verdict

if TYPE_CHECKING:
    import pandas

_DOC_ID = "text.md"
_REMEDIES = {
    "quote-not-found": "Copy it word for word.",
    "quote-repeats": "Choose one with `start=`, or quote more.",
}


def _one_document(doc_id: str, text: str) -> MemoryCorpus:
    if not isinstance(text, str):
        raise wrong_type("text", text, "the document as a string")
    # The text is judged as it is given, so that offsets are into the caller's own string.
    return MemoryCorpus({doc_id: with_typed_structure(markdown.parse(text))})


@dataclass(frozen=True, repr=False)
class SpanVerdict(Viewable):
    """What became of a span: the `verdict`, whether it `holds` without a review, and the `reason` if not.

    `text` and the offsets say where it is. If it needs review, they are a proposal, or None.
    """

    verdict: Verdict
    holds: bool
    reason: str
    text: str | None
    start_char: int | None
    end_char: int | None

    def to_pandas(self) -> "pandas.DataFrame":
        """Gives the verdict as one row."""
        return data_frame(self._table())

    def _summary(self) -> str:
        return f"{self.verdict}: {clipped(self.reason or self.text or '', 100)}"

    def _table(self) -> Sequence[Row]:
        return [asdict(self)]


def pin(text: str, quote: str, *, start: int | None = None) -> Span:
    """Finds a quote in a plain or Markdown text, and records what is needed to judge it after an edit.

    The span has `quote`, `start_char` and `end_char`, and `span.stored()` is a dictionary to keep as JSON.
    If the quote appears more than once, `start` is the offset of the one that is meant.
    """
    span = validate(Span, {"doc_id": _DOC_ID, "quote": quote, "start_char": start})
    [pinned] = pin_spans([span], _one_document(_DOC_ID, text))
    if isinstance(pinned, Unpinnable):
        raise InputError.of(pinned.code, pinned.message, _REMEDIES.get(pinned.code, pinned.remedy))
    return pinned


def verdict(span: Span | Mapping[str, Any], text: str) -> SpanVerdict:
    """Says what became of a pinned span, or its stored form, in a new version of the text."""
    span = validate(Span, span)
    if span.context is None:
        raise InputError.of("unpinned", "the span is not pinned", "Make it with `goldspan.pin(text, quote)`.")
    [anchor] = anchor_spans([span], _one_document(span.doc_id, text))
    place = anchor.place
    found = (anchor.text, place.start_char, place.end_char) if place else (None, None, None)
    return SpanVerdict(anchor.verdict, anchor.holds, anchor.reason, *found)
