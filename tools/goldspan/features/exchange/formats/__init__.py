"""Other tools' formats: one module for each, imported only when it is used."""

from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from goldspan.features.exchange.formats.incoming import Batch, ImportRequest
from goldspan.features.exchange.formats.outgoing import ExportSet

READERS = {
    "table": "table",
    "flat": "flat",
    "squad": "squad",
    "chroma": "chroma",
    "legalbench": "legalbench",
    "ragas": "ragas",
    "deepeval": "deepeval",
    "hotpotqa": "hotpotqa",
    "multihop-rag": "multihop_rag",
    "beir": "beir",
    "msmarco": "msmarco",
}
WRITERS = {
    "flat": "flat",
    "ragas": "ragas",
    "deepeval": "deepeval",
    "langsmith": "langsmith",
    "beir": "beir",
    "qrels": "qrels",
    "trec": "qrels",
}


class Reader(Protocol):
    """A module that imports one format."""

    def read(self, request: ImportRequest) -> Batch:
        """Reads the source. Every row ends up in the batch's `questions` or in its `left_out`."""


class Writer(Protocol):
    """A module that exports one format."""

    @property
    def CARRIES(self) -> tuple[str, ...]:
        """Which of `SCORED_PARTS` the format has a place for."""

    def write(self, gold: ExportSet, path: Path) -> list[str]:
        """Writes a new file or folder, and returns the ids of the items in it."""


def reader(name: str) -> Reader:
    """Loads the module that imports the named format."""
    return cast(Reader, import_module(f"{__name__}.{READERS[name]}"))


def writer(name: str) -> Writer:
    """Loads the module that exports the named format."""
    return cast(Writer, import_module(f"{__name__}.{WRITERS[name]}"))
