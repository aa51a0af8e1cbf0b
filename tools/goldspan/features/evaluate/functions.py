"""A team's Python function or coroutine function: the system under test, or a metric."""

import asyncio
import importlib
import inspect
import os
import re
import sys
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any

from goldspan.core.model.errors import InputError

FUNCTION = re.compile(r"([\w./\\-]+?)(?:\.py)?:(\w+)")


@contextmanager
def imported_function(target: str, root: Path, code: str) -> Iterator[Callable[..., object]]:
    """Loads `MODULE:FUNCTION` from the repository or its tools/. `code` is that of the error if it cannot."""
    if not (named := FUNCTION.fullmatch(target)):
        raise InputError.of(code, f"`{target}` names no function", "Write it as `MODULE:FUNCTION`.")
    searched = sys.path[:]
    sys.path[:0] = [str(root), str(root / "tools")]
    try:
        # Standard output is for our result.
        with redirect_stdout(sys.stderr):
            yield _imported(re.sub(r"[/\\]", ".", named[1]).lstrip("."), named[2], code)
    finally:
        sys.path[:] = searched


def _imported(module: str, name: str, code: str) -> Callable[..., object]:
    importlib.invalidate_caches()
    try:
        function: Callable[..., object] = as_function(getattr(importlib.import_module(module), name))
        inspect.signature(function)
    except (Exception, SystemExit) as error:
        cause = f"cannot load `{module}:{name}`: {type(error).__name__}: {error}"
        remedy = (
            "Put the module in the repository or its tools/, and install what it imports beside goldspan."
        )
        raise InputError.of(code, cause, remedy) from None
    return function


def as_function(system: Any) -> Any:
    """Makes a function of a retriever, query engine or chain. Anything else is given back as it is."""
    # A query engine can retrieve too, so `query` comes first.
    methods = (getattr(system, name, None) for name in ("invoke", "query", "retrieve"))
    if callable(system) or not (method := next(filter(callable, methods), None)):
        return system

    def ask(question: str) -> object:
        return method(question)

    ask.__name__ = type(system).__name__
    return ask


def function_name(function: Callable[..., object]) -> str:
    """Names a function, or an object that can be called, for results and file names."""
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")


def calling(
    function: Callable[..., object], loop: asyncio.AbstractEventLoop | None = None
) -> Callable[[dict[str, Any]], object]:
    """Makes a plain function from a request to its reply. What `function` raises is passed on.

    A function with a parameter `question` gets the request's fields by name. A coroutine runs on `loop`, or
    else on a loop in another thread, so the caller may itself be inside a running loop.
    """
    function = as_function(function)
    try:
        parameters = inspect.signature(function).parameters
    except (TypeError, ValueError) as error:
        remedy = "Give a function that takes a request and returns an object with `retrieved`."
        raise InputError.of("no-system", f"the system cannot be called: {error}", remedy) from None
    takes_all = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())

    def call(request: dict[str, Any]) -> object:
        if "question" in parameters:
            reply = function(**{key: request[key] for key in request if takes_all or key in parameters})
        else:
            reply = function(request)
        return resolved(reply, loop)

    return call


def resolved(value: object, loop: asyncio.AbstractEventLoop | None = None) -> object:
    """Waits for what a coroutine function returned. Any other value is given back as it is."""
    if not inspect.isawaitable(value):
        return value
    return asyncio.run_coroutine_threadsafe(_awaited(value), loop or _shared_loop()).result()


async def _awaited(reply: Awaitable[object]) -> object:
    try:
        return await reply
    except SystemExit as stop:  # It would end the loop, and leave every other question waiting.
        raise RuntimeError(f"the system exited with {stop.code}") from stop


_STARTING = threading.Lock()


def _shared_loop() -> asyncio.AbstractEventLoop:
    """One loop for the life of the process, since an async client stays tied to the loop it first ran on."""
    with _STARTING:
        return _started_loop(os.getpid())


@cache
def _started_loop(process_id: int) -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop
