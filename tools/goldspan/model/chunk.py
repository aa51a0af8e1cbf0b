"""Places in documents, and chunks."""

from typing import NamedTuple


class Place(NamedTuple):
    doc_id: str
    start_char: int
    end_char: int


class Chunk(NamedTuple):
    chunk_id: str
    doc_id: str
    start_char: int
    end_char: int
    clause: str = ""

    @property
    def place(self) -> Place:
        return Place(self.doc_id, self.start_char, self.end_char)
