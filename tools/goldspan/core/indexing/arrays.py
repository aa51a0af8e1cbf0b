"""Steps on arrays of numbers that NumPy lacks, or does slowly."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[Any]


def ranges(firsts: Numbers, counts: Numbers) -> Numbers:
    """Joins the ranges that start at `firsts` and have `counts` numbers each."""
    joined = (firsts - counts.cumsum() + counts).repeat(counts)
    joined += np.arange(len(joined))
    return np.asarray(joined)


def stable_order(numbers: Numbers, limit: int) -> Numbers:
    """Returns the order that sorts numbers below `limit`, and keeps equal ones as they stand."""
    # Only for 16 bits does NumPy sort by counting, which is five times quicker.
    order = numbers.astype(np.uint16).argsort(kind="stable")
    for shift in range(16, (limit - 1).bit_length(), 16):
        order = order.take((numbers >> shift).astype(np.uint16).take(order).argsort(kind="stable"))
    return order


def narrow(numbers: Numbers) -> Numbers:
    """Gives numbers that are not negative the smallest type that holds them."""
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))


def ranked(numbers: Numbers) -> tuple[Numbers, Numbers]:
    """Returns the distinct ones of some 64-bit numbers in order, and each number's position among those.

    Where many repeat, `np.unique` is far slower.
    """
    import pyarrow as pa

    column = pa.Array.from_buffers(pa.uint64(), len(numbers), [None, pa.py_buffer(numbers)])
    distinct, positions = _encoded(column)
    found = _values(distinct, numbers.dtype.type)
    order, ranks = found.argsort(), np.empty(len(found), np.int32)
    ranks[order] = np.arange(len(order))
    return found[order], ranks.take(positions)


def distinct_strings(joined: bytes, lengths: Numbers) -> tuple[list[str], Numbers]:
    """Cuts UTF-8 into strings. Returns the distinct ones, and the position of each string among those."""
    import pyarrow as pa

    edges = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=edges[1:])
    buffers = [None, pa.py_buffer(edges), pa.py_buffer(joined)]
    found, positions = _encoded(pa.Array.from_buffers(pa.large_string(), len(lengths), buffers))
    return found.to_pylist(), positions


def _encoded(column: Any) -> tuple[Any, Numbers]:
    encoded = column.dictionary_encode()
    return encoded.dictionary, _values(encoded.indices, np.int32)


def _values(column: Any, kind: type) -> Numbers:
    """Reads a column's buffer, since `to_numpy` imports pandas."""
    return np.frombuffer(column.buffers()[1] or b"", kind, len(column))
