"""What the corpus had to say on an item when it was recorded, by which new text is told from old."""

from typing import Annotated

from pydantic import Field

from goldspan.core.model.evidence import Text
from goldspan.core.model.record import Record
from goldspan.core.model.settings import Settings

Fingerprint = Annotated[str, Field(pattern=r"^\d+:(?:[A-Za-z0-9_-]{4})+$")]
CopyMark = Annotated[str, Field(pattern=r"^\d+:\w:\w+:\w*$")]


class NewTextSettings(Settings):
    """How new text that may affect an item is found."""

    section = "new_text"

    embeddings: Text | None = Field(
        None, description="Search with this model too: a name or a folder. It needs the `models` extra."
    )


class EmbeddingBar(Record):
    """How well a paragraph must match under one embedding model."""

    model: str
    bar: float
    known: tuple[Fingerprint, ...] = ()


class Snapshot(Record):
    """A row of `snapshots.jsonl`. Written by goldspan, not by people."""

    id: str = Field(description="The item's.")
    corpus: str = Field(description="A digest of the documents that the asker could read, without paths.")
    documents: int = Field(ge=0, description="How many documents the corpus had.")
    words: dict[str, int] = Field(description="The words of the question and the evidence, with weights.")
    length: int = Field(ge=1, description="The mean number of words in a passage.")
    bar: int = Field(1, ge=1, description="The score that new text must reach.")
    known: tuple[Fingerprint, ...] = Field((), description="The sentences that came near the bar.")
    copies: dict[str, tuple[CopyMark, ...]] = Field({}, description="For each quote, its near-copies.")
    superseded: tuple[str, ...] = Field((), description="The quotes whose documents were superseded already.")
    embedding: EmbeddingBar | None = None
