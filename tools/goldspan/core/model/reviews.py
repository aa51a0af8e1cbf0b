"""Who judged what, and what came of it: the rows of `reviews.jsonl`."""

from typing import Annotated, Literal, Self, get_args

from pydantic import AwareDatetime, Field, model_validator

from goldspan.core.model.candidates import Prelabel
from goldspan.core.model.chunk import Place
from goldspan.core.model.evidence import Evidence, Span
from goldspan.core.model.item import Behavior, Claim, Item, QueryType, Status, Turn
from goldspan.core.model.record import Record
from goldspan.core.model.snapshot import Snapshot

REVIEWS_FILE = "reviews.jsonl"

Kind = Literal["edited", "label", "confirm"]
Layer = Literal["label", "arbitration", "audit"]
Event = Literal[
    "label", "arbitration", "applied", "drawn", "audit", "checked", "corrected", "returned", "dismissed"
]
EVENTS: tuple[Event, ...] = get_args(Event)
Count = Annotated[int, Field(ge=1)]


class Asking(Record):
    """How an item asks: its question, and the turns before it."""

    question: str
    history: tuple[Turn, ...] = ()

    @classmethod
    def of(cls, item: Item) -> Self:
        """These fields as the item has them."""
        return cls(question=item.question, history=item.history)


class Label(Record):
    """One person's answer to a task."""

    retire: bool = Field(False, description="The question should no longer be asked.")
    expected_behavior: Behavior = "answer"
    cited: tuple[Count, ...] = Field((), description="The task's passages that must be cited, from 1.")
    quotes: tuple[Span, ...] = Field((), description="Further or narrower passages, pinned.")
    alternatives: tuple[tuple[Count, Count], ...] = Field(
        (), description="Pairs of a cited passage and the piece of evidence whose alternative it becomes."
    )
    answer_holds: bool = Field(True, description="Whether the reference answer that was shown is right.")
    answer: str | None = Field(None, description="A new reference answer.")
    key_points: tuple[Claim, ...] | None = Field(None, description="New key points.")
    forbidden_claims: tuple[Claim, ...] | None = Field(None, description="New forbidden claims.")
    asking: Asking | None = Field(None, description="The question in new words.")


class ReviewedFields(Record):
    """The fields of an item that a review may change."""

    expected_behavior: Behavior = "answer"
    ground_truth_answer: str | None = None
    key_points: tuple[Claim, ...] = ()
    forbidden_claims: tuple[Claim, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    unanchored: tuple[str, ...] = ()
    query_type: QueryType | None = None
    labelled_by: str | None = None
    status: Status = "ready"

    @classmethod
    def of(cls, item: Item) -> Self:
        """These fields as the item has them."""
        return cls(**{name: getattr(item, name) for name in cls.model_fields})

    @property
    def digest(self) -> str:
        """A short digest of what the fields mean, by the rules of `Item.digest`."""
        return Item.model_construct(id="", question="", **dict(self)).digest[:16]


class Review(Record):
    """A judgment (`label`, `arbitration`, `audit`), or a step that followed from judgments."""

    item_id: str
    event: Event
    kind: Kind = Field(description="The kind of task.")
    seen: str = Field(description="The digest of all that the task showed.")
    round: Count = Field(1, description="Rises each time the item's task is applied or returned.")
    batch: str
    by: str | None = Field(None, description="The git identity, or the user name on the server.")
    at: AwareDatetime | None = None
    response: str | None = Field(None, description="The server's id of the response; absent in the terminal.")
    platform: str | None = Field(None, description="Where a response was given, unless that is Argilla.")
    passages: int = Field(0, ge=0, description="How many passages the task showed.")
    answerless: bool = Field(False, description="Whether the task showed no reference answer.")
    label: Label | None = None
    note: str | None = None
    problem: str | None = Field(None, description="Why a response is not an answer.")
    problem_code: str | None = Field(None, description="A short name for that, to word it in any language.")
    error: bool | None = Field(None, description="Whether the auditor's label differs from the settled one.")
    before: ReviewedFields | None = Field(
        None, description="What applying replaced, so that an audit can undo it."
    )
    asked_before: Asking | None = Field(None, description="The question, if applying reworded it.")
    prelabel: Prelabel | None = Field(None, description="The row that left `candidates.jsonl`.")
    snapshot: Snapshot | None = Field(None, description="The snapshot by which the task had new text.")
    dismissed: tuple[Place, ...] = Field((), description="The new passages that do not affect the item.")
    after: str | None = Field(None, description="The digest of what applying wrote.")
    confirmed: tuple[int, int] | None = Field(
        None, description="Of a spot check: the judge's passages that people cited, and all of them."
    )

    @property
    def is_judgment(self) -> bool:
        """Whether the row is a person's answer, and not a step that followed from answers."""
        return self.event in get_args(Layer)

    @model_validator(mode="after")
    def _has_what_its_event_needs(self) -> Self:
        needed = {
            "applied": ("label", "before", "after"),
            "corrected": ("label", "before", "after"),
            "drawn": ("label",),
            "checked": ("error",),
            "returned": (),
            "dismissed": ("by", "at"),
        }.get(self.event, ("by", "at", "problem" if self.problem else "label"))
        if missing := [name for name in needed if getattr(self, name) is None]:
            raise ValueError(f"a row of event `{self.event}` needs `{missing[0]}`")
        return self
