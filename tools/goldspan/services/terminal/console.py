"""The terminal: results to standard output, progress and errors to standard error."""

import atexit
import gc
import io
import json
import os
import re
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, ParamSpec, TypeVar

from goldspan.core.model.errors import InputError, InputWarning
from goldspan.core.model.progress import Progress
from goldspan.services.terminal.waiting import counting_seconds, stop_counting

P = ParamSpec("P")
T = TypeVar("T")
EXIT_FINDINGS = 1
EXIT_BAD_INPUT = 2
EXIT_BUG = 3
EXIT_INTERRUPTED = 130
# Users' text must not move the cursor or recolour the screen.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_QUIET_SECONDS = 1
_SECONDS_BEFORE_A_LINE = 2
_REUSED_BYTES = 16_000_000
_SECONDS_BETWEEN_LINES = 5


def say(text: str, *, err: bool = False) -> None:
    """Prints the text, if there is any, with control characters made visible."""
    if text:
        stop_counting()
        visible = _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
        (sys.stderr if err else sys.stdout).write(visible + "\n")


def as_json(result: object) -> str:
    """Renders dataclasses, records and plain values as JSON."""
    from pydantic_core import to_jsonable_python

    return json.dumps(to_jsonable_python(result), ensure_ascii=False, indent=2)


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """A bar on a terminal, an occasional line elsewhere, and nothing for work that ends within a second."""
    due = time.monotonic() + (_QUIET_SECONDS if sys.stderr.isatty() else _SECONDS_BEFORE_A_LINE)
    bars: Any = None
    tasks: dict[str, Any] = {}

    def report(label: str, done: int, total: int) -> None:
        nonlocal due, bars
        if time.monotonic() < due:
            return
        if not sys.stderr.isatty():
            say(f"{label}: {done:,} of {total:,}", err=True)
            due = time.monotonic() + _SECONDS_BETWEEN_LINES
            return
        if bars is None:
            from rich import console, progress

            stop_counting()
            bars = stack.enter_context(
                progress.Progress(console=console.Console(stderr=True), transient=True)
            )
        if label not in tasks:
            tasks[label] = bars.add_task(label)
        bars.update(tasks[label], completed=done, total=total)

    with ExitStack() as stack:
        yield report


def with_progress(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Calls `work`, and shows what it reports to its `progress` parameter."""
    with showing_progress() as progress:
        kwargs["progress"] = progress
        return work(*args, **kwargs)


@contextmanager
def _printing_warnings() -> Iterator[None]:
    """Prints each `InputWarning` as a finding, and leaves other warnings as they are."""
    with warnings.catch_warnings(action="always", category=InputWarning):
        show_others = warnings.showwarning

        def show(message: Warning | str, *place: Any, **more: Any) -> None:
            if isinstance(message, InputWarning):
                say(str(message), err=True)
            else:
                show_others(message, *place, **more)

        warnings.showwarning = show
        yield


@cache
def tune_memory() -> None:
    """Sets a process up for a command, which makes millions of small objects, few cycles and many arrays."""
    # Python would spend a fifth of the time looking for cycles, and look once more at exit.
    gc.set_threshold(100_000, 50, 50)
    atexit.register(gc.freeze)
    # Once it has freed a block this large, glibc reuses smaller ones and does not get new pages for each.
    bytes(_REUSED_BYTES)


@contextmanager
def error_boundary() -> Iterator[None]:
    """The one place where errors become messages and exit codes."""
    tune_memory()
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # It was closed, as by `>&-`.
            setattr(sys, name, io.StringIO())
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe gets UTF-8 on every system; a console that lacks a character shows its escape.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        with _printing_warnings():
            yield
        sys.stdout.flush()
    except InputError as error:
        say(str(error), err=True)
        sys.exit(EXIT_BAD_INPUT)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        say(f"{place}error: {error.strerror or error} [system]\n  Fix that, and run this again.", err=True)
        sys.exit(EXIT_BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)
    except Exception:
        say(
            f"{traceback.format_exc()}This is a bug in goldspan. Please report it with the lines above.",
            err=True,
        )
        sys.exit(EXIT_BUG)


def run_stage(stage: Callable[..., object]) -> None:
    """Runs a stage as a script: shows its progress, prints its result, and exits 2 on bad input."""
    with error_boundary(), counting_seconds():
        say(str(with_progress(stage)))
