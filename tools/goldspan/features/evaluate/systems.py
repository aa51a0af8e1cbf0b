"""The team's own system: a Python function or an HTTP endpoint. Both take and give the same JSON object."""

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from goldspan.core.model import limits
from goldspan.core.model.errors import InputError
from goldspan.core.model.framework_objects import reply_fields
from goldspan.core.model.jsonl import decode, parse_json
from goldspan.core.model.retry import Attempts
from goldspan.features.evaluate.functions import FUNCTION, calling, imported_function
from goldspan.features.evaluate.mapping import FieldMapping
from goldspan.features.evaluate.settings import RunSettings
from goldspan.services.credentials import key_in
from goldspan.services.repository.project import PARAMS

System = Callable[[dict[str, Any]], object]
_URL = "GOLDSPAN_SYSTEM_URL"
_KEY = "GOLDSPAN_SYSTEM_KEY"
_FORMS = "A system is `bm25`, `MODULE:FUNCTION`, an http address, or `http` for the one in " + _URL + "."


class SystemFailure(Exception):
    """One question got no reply."""


def is_endpoint(system: str) -> bool:
    """Whether the name of a system stands for an HTTP endpoint."""
    return system == "http" or system.startswith(("http://", "https://"))


def address_of(system: str) -> str:
    """Returns an endpoint's address, which for `http` comes from the environment."""
    return os.environ.get(_URL, "").strip() if system == "http" else system


def reporting_failures(system: System) -> System:
    """Makes whatever a team's function raises the failure of that one question."""

    def ask(request: dict[str, Any]) -> object:
        try:
            return system(request)
        except (Exception, SystemExit) as error:
            raise SystemFailure(f"{type(error).__name__}: {error}") from error

    return ask


@contextmanager
def python_system(target: str, root: Path) -> Iterator[System]:
    """Loads `MODULE:FUNCTION`. Modules are sought in the repository and its tools/."""
    if not FUNCTION.fullmatch(target):
        raise InputError.of("no-system", f"`{target}` names no system", _FORMS)
    with imported_function(target, root, "no-system") as function:
        yield reporting_failures(calling(function))


def timed(reply: object, started: float) -> dict[str, Any]:
    """Gives a reply's fields with the time since `started`, unless the system reports its own latency."""
    latency = round((time.perf_counter() - started) * 1000, 2)
    fields = reply_fields(reply)
    if not isinstance(fields, dict):
        raise SystemFailure(f"the reply is a {type(reply).__name__}, not an object with `retrieved`")
    return fields | {"latency_ms": latency} if fields.get("latency_ms") is None else fields


@contextmanager
def http_system(system: str, settings: RunSettings) -> Iterator[System]:
    """Opens an HTTP endpoint as a system. A request is tried again if the server is busy or failing."""
    import httpx

    url = address_of(system)
    if not re.fullmatch(r"https?://[^\s/]+(/\S*)?", url):
        raise InputError.of("no-system", f"{_URL if system == 'http' else url} is no http address", _FORMS)
    headers, mapping = _headers(settings), FieldMapping(settings)

    def ask(request: dict[str, Any]) -> object:
        attempts = Attempts(settings.retries)
        for _ in attempts:
            # Earlier tries and the waits after them are no part of the latency.
            started = time.perf_counter()
            try:
                with client.stream("POST", url, json=mapping.body(request)) as response:
                    if response.is_success:
                        return timed(_body(response.iter_bytes(), mapping), started)
                cause = f"the endpoint replied {response.status_code} {response.reason_phrase}"
                if response.status_code != 429 and not response.is_server_error:
                    break
                attempts.back_off(response.headers.get("Retry-After", ""))
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                cause = f"no reply from the endpoint: {type(error).__name__}: {error}"
                attempts.back_off()
        raise SystemFailure(cause)

    with httpx.Client(
        headers=headers,
        timeout=settings.timeout,
        limits=httpx.Limits(max_connections=settings.concurrency),
    ) as client:
        yield ask


def _headers(settings: RunSettings) -> dict[str, str]:
    headers = {"authorization": f"Bearer {key}"} if (key := key_in(_KEY, "no-system")) else {}
    for name, variable in settings.headers.items():
        if not (value := key_in(variable, "no-system")):
            # The setting is not shown, since somebody may have written the key itself there.
            cause = f"the environment variable that `run.headers.{name}` names is not set"
            remedy = "Write the name of a variable there, and put the header's value in that variable."
            raise InputError.of("no-system", cause, remedy, file=PARAMS)
        headers[name.lower()] = value
    return headers


def _body(pieces: Iterator[bytes], mapping: FieldMapping) -> object:
    data = bytearray()
    for piece in pieces:
        data += piece
        if len(data) > limits.LINE_BYTES:
            raise SystemFailure(f"the reply is larger than {limits.LINE_BYTES // limits.MEGABYTE} MB")
    try:
        return mapping.reply(parse_json(decode(bytes(data), None), None))
    except InputError as error:
        raise SystemFailure(f"the reply is unreadable: {error.findings[0].message}") from None
    except ValueError as error:
        raise SystemFailure(str(error)) from None
