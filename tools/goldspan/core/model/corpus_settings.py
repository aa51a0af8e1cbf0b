"""Which documents are read, and who may read them."""

import codecs
from typing import Annotated

from pydantic import Field, field_validator

from goldspan.core.model.evidence import DocId
from goldspan.core.model.item import OneOrList
from goldspan.core.model.record import Record
from goldspan.core.model.settings import Settings


class CorpusSettings(Settings):
    """How `corpus/` is read. Patterns are those of `.gitignore`, relative to `corpus/`."""

    section = "corpus"

    exclude: tuple[str, ...] = Field((), description="Patterns of files to leave out.")
    encodings: dict[str, str] = Field(
        {}, description="Pattern to encoding, for text that is not UTF-8: `{'legacy/**': gb18030}`."
    )

    @field_validator("encodings")
    @classmethod
    def _known_encodings(cls, encodings: dict[str, str]) -> dict[str, str]:
        for name in encodings.values():
            try:
                codecs.lookup(name)
                "".encode(name)
            except LookupError:
                raise ValueError(f"`{name}` is not a text encoding") from None
        return encodings


class AccessSettings(Settings):
    """Who may read what. A document with scopes is readable by an asker who has any one of them."""

    section = "access"

    scopes: dict[str, tuple[str, ...]] = Field(
        {}, description="Pattern to scopes: `{'hr/**': [hr]}`. Of several patterns, the last that fits wins."
    )
    confidential: tuple[str, ...] = Field(
        (), description="Scopes whose documents' text goes to no LLM, labelling server or page."
    )


class Sidecar(Record):
    """`<document>.meta.json` or `<document>.meta.yaml`. Its scopes replace those from `params.yaml`."""

    source_id: str | None = None
    url: str | None = None
    scopes: tuple[str, ...] | None = None
    supersedes: Annotated[tuple[DocId, ...], OneOrList] = ()
    """The documents that this one replaces, as paths under `corpus/`."""
