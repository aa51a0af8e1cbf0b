"""Where shards are built: in this process, on a process pool, or on a Dask cluster."""

import multiprocessing
import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from functools import partial
from pathlib import Path

from goldspan.core.model.errors import InputError
from goldspan.services.engine import engine_version
from goldspan.services.manifest import shards
from goldspan.services.repository.files import WorkingFiles

SCHEDULER_VARIABLE = "GOLDSPAN_DASK_SCHEDULER"
# Below this, starting processes costs more than they save.
_SHARDS_FOR_A_POOL = 4
# On Windows, a pool refuses more.
_MOST_PROCESSES = 61 if os.name == "nt" else None


def ensure_shards(jobs: Sequence[shards.ShardJob], tree: WorkingFiles, cache: Path) -> Iterator[Path]:
    """Yields the path of each job's shard, in order, and builds those that are not cached."""
    ensure = partial(shards.ensure, tree=tree, cache=cache)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if address := os.environ.get(SCHEDULER_VARIABLE):
        from goldspan.services.manifest.cluster import connect

        with connect(address) as cluster, ThreadPoolExecutor(2 * cluster.threads) as pool:

            def build(job: shards.ShardJob) -> bytes:
                return cluster.call(
                    _build_if_alike, replace(job, readers=replace(job.readers, folder=None)), _versions(job)
                )

            yield from pool.map(partial(ensure, builder=build), jobs)
    elif len(jobs) < _SHARDS_FOR_A_POOL or cores == 1:
        yield from map(ensure, jobs)
    else:
        try:
            with ProcessPoolExecutor(
                min(cores, len(jobs), _MOST_PROCESSES or cores), initializer=_end_with_parent
            ) as processes:
                yield from processes.map(ensure, jobs)
        except BrokenProcessPool:
            remedy = (
                "Run this again; finished work is kept. If it repeats, the machine may be short of memory."
            )
            raise InputError.of("worker-died", "a worker process was killed", remedy) from None


def _end_with_parent() -> None:
    """A worker that outlived a killed command would wait for ever, holding the lock that it inherited."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _versions(job: shards.ShardJob) -> list[str]:
    readers = {job.readers.version(source.doc_id) for source in job.sources} - {"text"}
    return [f"goldspan {engine_version()}", *sorted(readers)]


def _build_if_alike(job: shards.ShardJob, expected: list[str]) -> bytes:
    if (found := _versions(job)) != expected:
        cause = f"a Dask worker has {', '.join(found)}, and this machine {', '.join(expected)}"
        raise InputError.of("cluster", cause, "Install the same versions, or the output would differ.")
    return shards.build(job)
