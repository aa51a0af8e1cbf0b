"""An existing Dask cluster."""

import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from goldspan.core.model.errors import InputError
from goldspan.services.extras import require

T = TypeVar("T")
_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60


class Cluster:
    """A connection to a Dask cluster."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self.threads: int = sum(client.nthreads().values())

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Runs a function on a worker and waits for its result. Dask tries another if the worker dies."""
        return cast(T, self._client.submit(function, *arguments, pure=False).result())


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    """Connects to the scheduler at this address and waits for a worker. Failures become `InputError`."""
    require("distributed", "dask", "A Dask cluster")
    from distributed import Client, KilledWorker

    try:
        with (
            Client(address, timeout=_CONNECT_SECONDS, set_as_default=False) as client,
            warnings.catch_warnings(),
        ):
            # Documents travel with their task on purpose: workers need no shared disk.
            warnings.filterwarnings("ignore", "Sending large graph")
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
            yield Cluster(client)
    except (OSError, ValueError, KilledWorker, CancelledError) as error:
        if getattr(error, "filename", None):
            raise
        remedy = "Check that its scheduler and workers run, then run this again; finished work is kept."
        raise InputError.of("cluster", f"the Dask cluster at {address} failed: {error}", remedy) from None
