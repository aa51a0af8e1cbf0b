"""Running many jobs on the machine's cores."""

import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from goldspan.core.model.errors import InputError

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

# Below this, starting processes costs more than they save.
_JOBS_FOR_A_POOL = 4
# On Windows, a pool refuses more.
_MOST_WORKERS = 61
_work: list[Callable[[Any], Any]] = []
"""In a worker, its function."""


def in_processes(
    work: Callable[[_Job], _Result], jobs: Iterable[_Job], count: int, most_workers: int = _MOST_WORKERS
) -> Iterator[_Result]:
    """Yields the result of each of `count` jobs, in order.

    `work` is sent to each process once, so it may be large. A job is taken from `jobs` only shortly before
    its turn, so that few are in memory.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(cores, count, most_workers)
    if count < _JOBS_FOR_A_POOL or workers == 1:
        yield from map(work, jobs)
        return
    started: deque[Future[_Result]] = deque()
    try:
        with ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(work,)) as pool:
            for job in jobs:
                started.append(pool.submit(_run, job))
                if len(started) > 2 * workers:
                    yield started.popleft().result()
            while started:
                yield started.popleft().result()
    except BrokenProcessPool:
        remedy = "Run this again; finished work is kept. If it repeats, the machine may be short of memory."
        raise InputError.of("worker-died", "a worker process was killed", remedy) from None


def _run(job: Any) -> Any:
    return _work[-1](job)


def _start_worker(work: Callable[[Any], Any]) -> None:
    from threadpoolctl import threadpool_limits

    # Each worker has one core, so NumPy's own threads would only wait for one another.
    threadpool_limits(1)
    _work.append(work)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker that outlived a killed command would wait for ever, holding the lock that it inherited."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
