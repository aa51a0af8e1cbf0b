"""A run: what a system retrieved and answered for each item."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    AliasChoices,
    AliasPath,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    SerializerFunctionWrapHandler,
    Tag,
    model_serializer,
    model_validator,
)

from goldspan.core.model.chunk import Place
from goldspan.core.model.evidence import Offset, Text
from goldspan.core.model.framework_objects import plain_passages
from goldspan.core.model.item import AnyCase, Behavior, JsonObject
from goldspan.core.model.record import Record

UsageName = Literal["latency_ms", "tokens", "input_tokens", "output_tokens", "cost"]
"""What a reply took. These are no metrics: they have units, and lower is better."""
USAGE: tuple[UsageName, ...] = get_args(UsageName)


class _FromSystem(Record):
    """Systems add scores, timings and more, and many number their ids."""

    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)


def _document_name(name: str | None) -> str | None:
    """A system may know a document by an address, or by a path on another machine."""
    return (name or "").replace("\\", "/").removeprefix("./") or None


class Passage(_FromSystem):
    """A chunk's id, a span or a text. Whatever is given beside the first is checked against it."""

    chunk_id: str | None = Field(None, validation_alias=AliasChoices("chunk_id", "chunk_uuid", "id", "uuid"))
    doc_id: Annotated[str | None, AfterValidator(_document_name)] = None
    start_char: Offset | None = Field(None, validation_alias=AliasChoices("start_char", "start"))
    end_char: Offset | None = Field(None, validation_alias=AliasChoices("end_char", "end"))
    text: str | None = Field(None, validation_alias=AliasChoices("text", "quote", "content", "page_content"))
    text_digest: str | None = Field(
        None, description="Written by `run`, to show later that a span is still valid."
    )

    @model_validator(mode="after")
    def _says_where(self) -> Self:
        start, end = self.start_char, self.end_char
        if (start, end) != (None, None) and (self.doc_id is None or start is None or end is None):
            raise ValueError("a span needs `doc_id`, `start_char` and `end_char`")
        if start is not None and end is not None and start > end:
            raise ValueError("the span ends before it starts")
        if start is None and not {"chunk_id", "text"} & self.model_fields_set:
            raise ValueError("needs a `chunk_id`, a `text`, or `doc_id`, `start_char` and `end_char`")
        return self

    @property
    def span(self) -> Place | None:
        """The document and range that the system gave, if it gave them."""
        if self.doc_id is None or self.start_char is None or self.end_char is None:
            return None
        return Place(self.doc_id, self.start_char, self.end_char)


def _form(value: object) -> str | None:
    if isinstance(value, dict | Passage):
        return "Passage"
    return "Name" if value is None or type(value) in (str, int) else None


PassageReference = Annotated[
    Annotated[str | None, Tag("Name")] | Annotated[Passage, Tag("Passage")],
    Discriminator(
        _form,
        custom_error_type="passage",
        custom_error_message="must be a chunk's id, a text, or an object with an id, a span or a text",
    ),
]


def _cited(value: object) -> object:
    """A citation may name a document alone."""
    return value["doc_id"] if isinstance(value, dict) and value.keys() == {"doc_id"} else value


def _amount(value: Any) -> float | str | None:
    """What is no amount is kept as text, for a warning. It must not cost the whole reply."""
    if value is None:
        return None
    with suppress(TypeError, ValueError, OverflowError):
        if not isinstance(value, bool) and 0 <= (number := float(value)) < math.inf:
            return int(number) if number.is_integer() and number < 2**53 else number
    return ascii(value)[:40]


_Amount = Annotated[int | float | str | None, BeforeValidator(_amount)]


def _reported(*names: str) -> Any:
    """A field that may also stand within `usage`, as LLMs' servers give it."""
    return Field(None, validation_alias=AliasChoices(*names, *(AliasPath("usage", name) for name in names)))


class Reply(_FromSystem):
    """One line of a run."""

    id: Text
    retrieved: Annotated[
        list[PassageReference], BeforeValidator(lambda value: [] if value is None else plain_passages(value))
    ]
    answer: str | None = None
    behavior: Annotated[Behavior | None, AnyCase, BeforeValidator(lambda value: value or None)] = Field(
        None, validation_alias=AliasChoices("behavior", "behaviour")
    )
    citations: Annotated[
        list[Annotated[PassageReference, BeforeValidator(_cited)]] | None, BeforeValidator(plain_passages)
    ] = None
    system: str | None = Field(None, description="The system's name. By default, the file's.")
    made_with_chunking: JsonObject | None = Field(None, description="Written by `run`, on the first line.")
    latency_ms: _Amount = None
    tokens: _Amount = _reported("tokens", "total_tokens")
    input_tokens: _Amount = _reported("input_tokens", "prompt_tokens")
    output_tokens: _Amount = _reported("output_tokens", "completion_tokens")
    cost: _Amount = _reported("cost")

    @property
    def usage(self) -> dict[UsageName, float]:
        """The amounts that were given. `tokens` is by default the sum of those in and out."""
        given = {name: value for name in USAGE if isinstance(value := getattr(self, name), int | float)}
        if "input_tokens" in given and "output_tokens" in given:
            given.setdefault("tokens", given["input_tokens"] + given["output_tokens"])
        return given


@dataclass(frozen=True)
class Run:
    """A system's replies by item id, and the file that they were read from."""

    file: str
    system: str
    replies: dict[str, Reply]
    lines: dict[str, int]
    """Each reply's line; empty for a TREC run."""

    @property
    def chunking(self) -> JsonObject | None:
        """The repository's chunking when the run was made, if the run says."""
        return next(filter(None, (reply.made_with_chunking for reply in self.replies.values())), None)


@dataclass(frozen=True, slots=True)
class Retrieved:
    """A passage as spans. One with no place earns nothing, but keeps a `doc_id` that it named."""

    doc_id: str | None = None
    start_char: int = 0
    end_char: int = 0
    characters: int = 0
    """Its length as the system gave it, which may be more than the span's."""
    share: float = 1.0
    """How much of its text has a place, from 0 to 1."""
    more: tuple[Place, ...] = ()
    """Its shorter stretches, if it does not stand in one piece."""
    named: str | None = None
    """The document that the system said it is from, if its text was placed in another."""

    @model_serializer(mode="wrap")
    def _without_defaults(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """A result has many passages, and most stand whole in one place."""
        fields: dict[str, Any] = dump(self)
        for name, default in (("share", 1), ("more", ()), ("named", None)):
            if getattr(self, name) == default:
                fields.pop(name, None)
        return fields

    @classmethod
    def at(cls, place: Place) -> Self:
        """The passage that covers exactly this place."""
        return cls(*place, place.end_char - place.start_char)

    @property
    def place(self) -> Place | None:
        """Its longest stretch; None if it is not in the corpus."""
        return Place(self.doc_id, self.start_char, self.end_char) if self.doc_id and self.share else None

    @property
    def places(self) -> tuple[Place, ...]:
        """All its stretches, the longest first."""
        return (place, *self.more) if (place := self.place) else ()

    @property
    def doc_ids(self) -> set[str]:
        """Every document that it names or has text of."""
        return {doc_id for doc_id in (self.doc_id, self.named, *(one.doc_id for one in self.more)) if doc_id}
