"""Where shards are built: in this process, on a process pool, or on a Dask cluster."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from goldspan.storage import shards
from goldspan.storage.files import WorkingFiles

# Below this, starting processes costs more than they save.
_SHARDS_FOR_A_POOL = 4


def ensure_shards(jobs: Sequence[shards.Job], tree: WorkingFiles, cache: Path) -> Iterator[Path]:
    """Each job's shard, in order."""
    ensure = partial(shards.ensure, tree=tree, cache=cache)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if len(jobs) < _SHARDS_FOR_A_POOL or cores == 1:
        yield from map(ensure, jobs)
    else:
        with ProcessPoolExecutor(min(cores, len(jobs))) as pool:
            yield from pool.map(ensure, jobs)
