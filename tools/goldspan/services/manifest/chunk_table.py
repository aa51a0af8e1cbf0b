"""Chunks as Arrow columns."""

from collections.abc import Sequence
from itertools import chain

import numpy
import pyarrow as pa
from xxhash import xxh3_128_digest

from goldspan.core.chunking.ids import UUID_BITS
from goldspan.core.chunking.strategies import Cuts

PREVIEW_CHARS = 80
SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("chunk_id", "chunk_uuid", "doc_id", "source_path", "clause")),
        ("start_char", pa.int64()),
        ("end_char", pa.int64()),
        ("text_preview", pa.string()),
    ]
)
_UUID_DIGITS = [position for position in range(36) if position not in (8, 13, 18, 23)]


def chunk_table(documents: Sequence[tuple[str, str, Cuts]]) -> pa.Table:
    """Builds the table of chunks from each document's doc_id, path and cuts."""
    ids = [name.encode() for _, _, cuts in documents for name in cuts.ids]
    counts = [len(cuts.ids) for _, _, cuts in documents]
    columns = [
        strings(ids),
        _uuids(ids),
        *(_repeated([document[field].encode() for document in documents], counts) for field in (0, 1)),  # type: ignore[union-attr]
        strings([clause.encode() for _, _, cuts in documents for clause in cuts.clauses]),
        integers(list(chain.from_iterable(cuts.starts for _, _, cuts in documents))),
        integers(list(chain.from_iterable(cuts.ends for _, _, cuts in documents))),
        strings([text[:PREVIEW_CHARS].encode() for _, _, cuts in documents for text in cuts.texts]),
    ]
    return pa.Table.from_arrays(columns, schema=SCHEMA)


# Columns are made from buffers because `pyarrow.array` imports pandas, which takes a third of a second.
def strings(values: Sequence[bytes]) -> pa.Array:
    """Makes an Arrow column of strings from UTF-8 bytes."""
    return _string_array(numpy.fromiter(map(len, values), numpy.int32, len(values)), b"".join(values))


def integers(values: Sequence[int]) -> pa.Array:
    """Makes an Arrow column of 64-bit integers."""
    return pa.Array.from_buffers(
        pa.int64(), len(values), [None, pa.py_buffer(numpy.array(values, numpy.int64))]
    )


def _string_array(lengths: numpy.ndarray, data: bytes) -> pa.Array:
    offsets = numpy.zeros(len(lengths) + 1, numpy.int32)
    numpy.cumsum(lengths, out=offsets[1:])
    return pa.Array.from_buffers(pa.string(), len(lengths), [None, pa.py_buffer(offsets), pa.py_buffer(data)])


def _repeated(values: list[bytes], counts: list[int]) -> pa.Array:
    lengths = numpy.repeat(numpy.array([len(value) for value in values], numpy.int32), counts)
    return _string_array(lengths, b"".join(map(bytes.__mul__, values, counts)))


def _uuids(ids: list[bytes]) -> pa.Array:
    """`chunk_uuid` for a whole column at once."""
    digests = numpy.frombuffer(bytearray().join(map(xxh3_128_digest, ids)), numpy.uint8).reshape(-1, 16)
    for byte, kept, added in UUID_BITS:
        digests[:, byte] = digests[:, byte] & kept | added
    spelled = numpy.full((len(ids), 36), ord("-"), numpy.uint8)
    spelled[:, _UUID_DIGITS] = numpy.frombuffer(digests.tobytes().hex().encode(), numpy.uint8).reshape(-1, 32)
    return _string_array(numpy.full(len(ids), 36, numpy.int32), spelled.tobytes())
