"""Where shards are built: in this process, on a process pool, or on a Dask cluster."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from goldspan.core.model.errors import InputError
from goldspan.services.engine import engine_version
from goldspan.services.manifest import shards
from goldspan.services.processes import in_processes
from goldspan.services.repository.files import WorkingFiles

SCHEDULER_VARIABLE = "GOLDSPAN_DASK_SCHEDULER"


def ensure_shards(jobs: Sequence[shards.ShardJob], tree: WorkingFiles, cache: Path) -> Iterator[Path]:
    """Yields the path of each job's shard, in order, and builds those that are not cached."""
    ensure = partial(shards.ensure, tree=tree, cache=cache)
    if address := os.environ.get(SCHEDULER_VARIABLE):
        from goldspan.services.manifest.cluster import connect

        with connect(address) as cluster, ThreadPoolExecutor(2 * cluster.threads) as pool:

            def build(job: shards.ShardJob) -> bytes:
                return cluster.call(
                    _build_if_alike, replace(job, readers=replace(job.readers, folder=None)), _versions(job)
                )

            yield from pool.map(partial(ensure, builder=build), jobs)
    else:
        yield from in_processes(ensure, jobs, len(jobs))


def _versions(job: shards.ShardJob) -> list[str]:
    readers = {job.readers.version(source.doc_id) for source in job.sources} - {"text"}
    return [f"goldspan {engine_version()}", *sorted(readers)]


def _build_if_alike(job: shards.ShardJob, expected: list[str]) -> bytes:
    if (found := _versions(job)) != expected:
        cause = f"a Dask worker has {', '.join(found)}, and this machine {', '.join(expected)}"
        raise InputError.of("cluster", cause, "Install the same versions, or the output would differ.")
    return shards.build(job)
