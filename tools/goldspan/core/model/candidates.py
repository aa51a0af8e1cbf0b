"""Pre-labels that wait for people: the rows of `candidates.jsonl`."""

from typing import Literal

from pydantic import Field

from goldspan.core.model.evidence import Span
from goldspan.core.model.record import Record

CANDIDATES_FILE = "candidates.jsonl"


class Candidate(Record):
    """A passage that is proposed as evidence for an item."""

    span: Span = Field(description="Pinned; `proposed_by` names the retrievers that found it.")
    score: float | None = Field(None, description="The judge's score from 0 to 1, if there was a judge.")
    accepted: bool = Field(False, description="Whether it became model-labelled evidence.")
    alternative_to: str | None = Field(
        None, description="The digest of the quote that it could replace. Absent for further evidence."
    )


class Prelabel(Record):
    """The passages proposed for one item, and why a person must look at them."""

    item_id: str
    reason: Literal["doubtful", "unjudged", "spot_check", "missed"] = Field(
        description="`spot_check`: a confident label, drawn at random to measure the judge's precision. "
        "`missed`: alternatives that a scored system found."
    )
    judge: str | None = None
    candidates: tuple[Candidate, ...] = Field((), description="Best first.")
