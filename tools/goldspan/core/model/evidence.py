"""Evidence: spans of documents, with all that is needed to find them again."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from goldspan.core.model.chunk import Place
from goldspan.core.model.record import Record, digest_of

GOOD_PART = 0.5
"""How much of a coarse span counts as having it."""


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be blank")
    return text


def _under_corpus(doc_id: str) -> str:
    doc_id = doc_id.replace("\\", "/").removeprefix("./")
    if {"", ".", ".."} & set(doc_id.split("/")) or doc_id[1:3] == ":/" or "\0" in doc_id:
        raise ValueError("must be a path under corpus/, without `..`")
    return doc_id


Text = Annotated[str, AfterValidator(_not_blank)]
DocId = Annotated[str, AfterValidator(_under_corpus)]
Offset = Annotated[int, Field(ge=0)]
Reading = Literal["seen", "source"]
LeaningKind = Literal["term", "name", "footnote", "clause", "section", "citing"]


def quote_digest(quote: str) -> str:
    """A short digest of a quote, by which an edit of it is noticed."""
    return digest_of(quote)[:8]


class Leaning(Record):
    """A text elsewhere in the document that a quote leans on."""

    kind: LeaningKind = Field(
        description="A defined `term`, a short `name`, a `footnote`, a `clause` cited by number, "
        "a `section` cited by title, or a sentence `citing` the quote's own clause."
    )
    name: str = Field("", description="The term, number or title.")
    digests: tuple[str, ...] = Field(
        description="Of the whole text. It is unchanged while one of them matches."
    )
    words: str = Field(description="The text, to show a change; ends with `…` where it was cut.")
    sentences: str = Field("", description="Where it was cut, a short digest of each sentence.")
    follows: str = Field("", description="A digest of the opening of the clause before a cited one.")


class Context(Record):
    """What was around a quote when it was pinned. Written by goldspan, not by people."""

    quote_digest: str = Field(description="Shows that the quote was edited by hand after it was pinned.")
    reading: Reading | None = Field(
        None, description="`seen`, or `source` for a quote that is only markup. A pin of format 1 has none."
    )
    words: str = Field("", description="The quote as a reader sees it, where that is not the quote itself.")
    headings: tuple[str, ...] = Field((), description="The chain of headings above the quote.")
    labels: tuple[str, ...] = Field((), description="Notices, a list's opening, a cell's row and column.")
    before: str = Field("", description="The text before the quote; starts with `…` where it was cut.")
    after: str = Field("", description="The text after the quote; ends with `…` where it was cut.")
    nearby_code: str = Field("", description="A digest of the code in `before` and `after`.")
    links: tuple[str, ...] = Field((), description="The targets of the quote's links.")
    code: tuple[str, ...] = Field((), description="The code in the quote, in which every character counts.")
    numbers: tuple[str, ...] = Field((), description="The numbers of the headings and list items above it.")
    date_lines: tuple[str, ...] = Field(
        (), description="Lines such as `Effective date: ...`. A change is reported, not reviewed."
    )
    leans_on: tuple[Leaning, ...] = Field((), description="Definitions, footnotes and clauses it rests on.")
    citations: tuple[tuple[str, str], ...] = Field(
        (), description="Clause numbers in and around the quote, each with a digest of the clause's opening."
    )
    citing: tuple[str, ...] = Field((), description="Digests of the document's sentences that cite clauses.")
    twins: int = Field(1, ge=1, description="Places in the document with these words in this context.")
    twin_index: Offset = Field(0, description="Which of them this is, from 0.")
    lookalikes: Offset = Field(0, description="Places in the document with other words in this context.")
    copies: tuple[str, ...] = Field((), description="Other documents with these words in this context.")
    siblings: tuple[str, ...] = Field((), description="Documents of another title with a variant of them.")


class Span(Record):
    """A passage of a document."""

    doc_id: DocId = Field(description="The path under corpus/, with forward slashes.")
    quote: Text = Field(description="The passage, word for word.")
    start_char: Offset | None = Field(None, description="In code points. Chooses among repeats of the quote.")
    end_char: Offset | None = Field(None, description="Exclusive.")
    coarse: bool = Field(False, description="A whole old chunk, of which any good part counts.")
    proposed_by: tuple[str, ...] = Field((), description="The retrievers that proposed this passage.")
    context: Context | None = Field(None, description="Present once the span is pinned.")

    @model_validator(mode="after")
    def _pinned_spans_have_offsets(self) -> Self:
        if self.context and (self.start_char is None or self.end_char is None):
            raise ValueError("has a `context` but no offsets; delete `context` and run `goldspan fmt`")
        return self

    @property
    def words(self) -> str:
        """The quote as a reader saw it when it was pinned."""
        return (self.context and self.context.words) or self.quote

    @property
    def edited_by_hand(self) -> bool:
        """Whether the quote was changed after it was pinned."""
        return self.context is not None and self.context.quote_digest != quote_digest(self.quote)


def place_of(pinned: Span) -> Place:
    """Where a pinned span stands."""
    return Place(pinned.doc_id, pinned.start_char or 0, pinned.end_char or 0)


class Evidence(Span):
    """A passage that the answer needs, or any one of its alternatives."""

    alternatives: tuple[Span, ...] = Field((), description="Other spans, of which any one is enough instead.")

    @property
    def spans(self) -> tuple[Span, ...]:
        """The entry's own span, then its alternatives."""
        own = Span.model_construct(**{name: getattr(self, name) for name in Span.model_fields})
        return (own, *self.alternatives)

    @classmethod
    def of(cls, first: Span, *alternatives: Span) -> Self:
        """An entry made of one span and its alternatives."""
        return cls(**{name: getattr(first, name) for name in Span.model_fields}, alternatives=alternatives)
