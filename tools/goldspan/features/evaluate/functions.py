"""A Python function or coroutine function as the system under test."""

import asyncio
import inspect
import os
import threading
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

from goldspan.core.model.errors import InputError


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
        if not inspect.isawaitable(reply):
            return reply
        return asyncio.run_coroutine_threadsafe(_awaited(reply), loop or _shared_loop()).result()

    return call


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
