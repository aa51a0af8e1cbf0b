"""Files of NumPy arrays that open at once: only the parts that are used are ever read."""

import json
import math
import mmap
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from goldspan.core.indexing.arrays import Numbers
from goldspan.core.model.errors import InputError
from goldspan.services.repository.files import replacing

_ALIGNMENT = 8


def save_arrays(path: Path, arrays: Sequence[Numbers]) -> None:
    """Writes a line with each array's type and shape, and then their bytes."""
    header = json.dumps([(array.dtype.str, array.shape) for array in arrays]).encode() + b"\n"
    with replacing(path) as temporary, temporary.open("wb") as file:
        for part in (header, *(array.tobytes() for array in arrays)):
            file.write(part)
            file.write(bytes(-len(part) % _ALIGNMENT))


def open_arrays(path: Path) -> list[Numbers] | None:
    """Maps what `save_arrays` wrote into memory. None if the file is absent or cut short."""
    try:
        with path.open("rb") as file:
            return list(_arrays(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)))
    except (FileNotFoundError, ValueError):
        return None


def required_arrays(path: Path) -> list[Numbers]:
    """Opens a file that this command has just seen or written."""
    if (arrays := open_arrays(path)) is None:
        raise InputError.of("cache-removed", "was removed while it was in use", "Run this again.", file=path)
    return arrays


def _arrays(data: mmap.mmap) -> Iterator[Numbers]:
    end = len(header := data.readline())
    for kind, shape in json.loads(header):
        start = end + -end % _ALIGNMENT
        array = np.frombuffer(data, kind, math.prod(shape), start).reshape(shape)
        end = start + array.nbytes
        yield array
