"""Time and peak memory of a command and all its children."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    cpu_seconds: float


def measure(folder: Path, *arguments: object, codes: tuple[int, ...] = (0,)) -> Cost:
    """Runs Python with these arguments. Memory is the sum of resident sizes, so shared pages count twice."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    # DVC's stages call `python`.
    environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), environment["PATH"]])
    peak, ended = 0, threading.Event()
    start, cpu_before = time.perf_counter(), _children_cpu()
    process = psutil.Popen(
        [sys.executable, *map(str, arguments)],
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )

    def watch() -> None:
        nonlocal peak
        while not ended.wait(0.1):
            with suppress(psutil.Error):
                peak = max(
                    peak, sum(p.memory_info().rss for p in (process, *process.children(recursive=True)))
                )

    threading.Thread(target=watch).start()
    output, _ = process.communicate()
    seconds = time.perf_counter() - start
    ended.set()
    if process.returncode not in codes:
        sys.exit(f"{arguments} exited {process.returncode}:\n{output.decode()[-2000:]}")
    return Cost(seconds, peak / 1e6, _children_cpu() - cpu_before)


def _children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def git(folder: Path, *arguments: str) -> None:
    identity = ("-c", "user.name=bench", "-c", "user.email=bench@example.org", "-c", "gc.auto=0")
    subprocess.run(["git", *identity, "-c", "core.compression=1", *arguments], cwd=folder, check=True)
