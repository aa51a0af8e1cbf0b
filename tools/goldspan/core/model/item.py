"""A testset item."""

import datetime
import re
from collections.abc import Callable, Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, JsonValue, Tag

from goldspan.core.model.evidence import DocId, Evidence, Span, Text
from goldspan.core.model.record import Record, digest_of
from goldspan.core.text.dates import find_dates

Split = Literal["inbox", "dev", "holdout"]
SPLITS: tuple[Split, ...] = ("inbox", "dev", "holdout")

Behavior = Literal["answer", "clarify", "abstain", "refuse"]
QueryType = Literal["factual", "reasoning", "multi_hop", "unanswerable"]
Difficulty = Literal["easy", "medium", "hard", "adversarial"]
Attack = Literal["synonym", "negation", "multi_hop", "false_premise"]
Risk = Literal["low", "medium", "high"]
DataSource = Literal["log", "bad_case", "expert_annotated", "synthetic", "public"]
Status = Literal["ready", "draft", "retired"]

_ISO = re.compile(r"\d{4}-\d\d-\d\d")


def _as_keyword(value: object) -> object:
    return re.sub(r"[- ]", "_", value.strip().lower()) if isinstance(value, str) else value


def _as_list(value: object) -> object:
    return (value,) if isinstance(value, str) else value


def _iso_date(text: str) -> str:
    text = text.strip()
    if _ISO.match(text):
        return datetime.datetime.fromisoformat(text).isoformat()[: None if len(text) > 10 else 10]
    day = next((day for day in find_dates(text) if day.start == 0), None)
    if not (day and day.year and day.month and day.day):
        raise ValueError("write the date year first, as in 2026-03-01")
    return _iso_date(f"{day.year}-{day.month:02}-{day.day:02}{text[day.end :]}")


def _sorted_keys(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _sorted_keys(value[key]) for key in sorted(value)}
    return [_sorted_keys(inner) for inner in value] if isinstance(value, list) else value


AnyCase = BeforeValidator(_as_keyword)
OneOrList = BeforeValidator(_as_list, json_schema_input_type=str | list[str])
"""Lets one string stand for a list of one."""
IsoDate = Annotated[str, AfterValidator(_iso_date)]
JsonObject = Annotated[dict[str, JsonValue], AfterValidator(_sorted_keys)]
_IMPORT_DIGESTS = frozenset({"key", "row", "cells", "read", "made"})


class Turn(Record):
    """An earlier turn of the conversation."""

    role: Annotated[Literal["user", "assistant", "system"], AnyCase]
    content: str


class Asker(Record):
    """Who asks. Never credentials."""

    role: str | None = Field(None, description="Passed to the system under test.")
    scopes: tuple[str, ...] = Field((), description="The scopes of documents that the asker may read.")


class AmountClaim(Record):
    """An amount, however it is spelled: 500元 or 五百元."""

    amount: int | float
    unit: str = ""

    def __str__(self) -> str:
        return f"{self.amount} {self.unit}".strip()


class DateClaim(Record):
    """A date, however it is spelled."""

    date: IsoDate

    def __str__(self) -> str:
        return self.date


class AnyOfClaim(Record):
    """One point that may be worded in several ways."""

    any_of: tuple[Text, ...] = Field(min_length=1)

    def __str__(self) -> str:
        return " / ".join(self.any_of)


def _claim_kind(value: object) -> str | None:
    if isinstance(value, dict):
        kinds = {"amount": "AmountClaim", "date": "DateClaim", "any_of": "AnyOfClaim"}
        return next((kind for key, kind in kinds.items() if key in value), None)
    return "Text" if isinstance(value, str) else type(value).__name__


Claim = Annotated[
    Annotated[Text, Tag("Text")]
    | Annotated[AmountClaim, Tag("AmountClaim")]
    | Annotated[DateClaim, Tag("DateClaim")]
    | Annotated[AnyOfClaim, Tag("AnyOfClaim")],
    Discriminator(
        _claim_kind,
        custom_error_type="claim",
        custom_error_message="must be a string, or an object with `amount`, `date` or `any_of`",
    ),
]


class Item(Record):
    """One question, with what a right answer says and the evidence for it."""

    id: Text = Field(description="Unique within the testset.")
    question: Text = Field(description="As the user would ask it.")
    history: tuple[Turn, ...] = Field((), description="Earlier turns that the question depends on.")
    asker: Asker | None = Field(None, description="Role and scopes. Without one, the asker has no scopes.")
    expected_behavior: Annotated[Behavior, AnyCase] = Field(
        "answer", description="`abstain`: not in the corpus. `refuse`: the asker may not read the evidence."
    )
    ground_truth_answer: str | None = Field(
        None, description="Without one, an `answer` item is scored for retrieval only."
    )
    key_points: tuple[Claim, ...] = Field((), description="What an answer must say.")
    forbidden_claims: tuple[Claim, ...] = Field((), description="What an answer must not say.")
    evidence: tuple[Evidence, ...] = Field((), description="Every entry is needed.")
    documents: tuple[DocId, ...] = Field(
        (),
        description="The documents that an item with no `evidence` needs. Any passage of each counts.",
    )
    unanchored: tuple[str, ...] = Field(
        (), description="A draft's quotes that were not found in the documents."
    )
    query_type: Annotated[QueryType | None, AnyCase] = Field(None, description="The kind of question.")
    difficulty: Annotated[Difficulty | None, AnyCase] = Field(
        None, description="`easy`: one passage. `medium`: two or three. `hard`: distant ones, several steps."
    )
    attack: Annotated[Attack | None, AnyCase] = Field(None, description="How an adversarial item misleads.")
    hallucination_risk: Annotated[Risk | None, AnyCase] = Field(
        None, description="What a wrong answer costs."
    )
    data_source: Annotated[DataSource | None, AnyCase] = Field(None, description="Where it came from.")
    labelled_by: Text | None = Field(
        None, description="The model that made the label, until a person confirms it. Absent means people."
    )
    group: Text | None = Field(None, description="Items of one group share a split.")
    derived_from: Annotated[tuple[str, ...], OneOrList] = Field(
        (), description="The ids of the items that this one varies; it shares their split."
    )
    distinct_from: tuple[str, ...] = Field((), description="Ids of similar questions that truly differ.")
    status: Annotated[Status, AnyCase] = Field(
        "ready", description="Only `ready` items are split and scored."
    )
    created_at: IsoDate | None = Field(None, description="A date, or a date and time.")
    notes: str | None = Field(None, description="For people; not part of the digest.")
    tags: tuple[str, ...] = Field((), description="Scores are sliced by these.")
    provenance: JsonObject = Field({}, description="What the importing command recorded of the source.")
    metadata: JsonObject = Field({}, description="Your own data. `check.metadata_schema` can check it.")

    @property
    def digest(self) -> str:
        """A digest of the item's meaning, which leaves out paths, offsets, pinned context and notes."""
        meaning = self.model_dump(mode="json", exclude_defaults=True, exclude={"notes", "evidence"})
        quotes = [[(" ".join(s.quote.split()), s.coarse) for s in entry.spans] for entry in self.evidence]
        return digest_of([meaning, quotes])

    @property
    def gold_documents(self) -> tuple[str, ...]:
        """The documents that serve as its evidence, while it has no quotes."""
        return () if self.evidence or self.expected_behavior == "abstain" else self.documents

    def for_readers(self) -> dict[str, Any]:
        """The stored fields, less the digests by which `import` knows a row again."""
        fields = self.stored()
        if "format" in self.provenance:
            fields["provenance"] = {k: v for k, v in self.provenance.items() if k not in _IMPORT_DIGESTS}
        return fields

    def spans(self) -> Iterator[Span]:
        """Every span of every entry, alternatives included."""
        for entry in self.evidence:
            yield from entry.spans

    def with_spans(self, change: Callable[[Span], Span]) -> Self:
        """A copy in which every span, alternatives included, has been put through `change`."""
        return self.but(evidence=[Evidence.of(*map(change, entry.spans)) for entry in self.evidence])


def generated_id(*identity: object) -> str:
    """Makes an id of twelve letters from these values.

    A hash, so that additions on two branches land in different places of a file and merge.
    """
    # Letters, not hex: ids that start with a digit would all sort into one gap above those that people typed.
    number = int(digest_of(identity), 16)
    return "".join(chr(ord("a") + number // 26**place % 26) for place in range(12))
