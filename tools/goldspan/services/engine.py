"""Which goldspan is running, for whatever must be built again after an upgrade."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from xxhash import xxh3_64

from goldspan.version import __version__


@cache
def engine_version() -> str:
    """Returns the version with a digest of the source, since installs from git share one version number."""
    return f"{__version__}+{source_digest(Path(__file__).parent.parent)}"


def source_digest(package: Path) -> str:
    """Digests the Python files under a folder, alike on every system and wherever the folder is."""
    digest = xxh3_64()
    for name, path in sorted(_sources(str(package))):
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 - pathlib would double the time
            digest.update(name.encode() + file.read().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def _sources(folder: str, prefix: str = "") -> Iterator[tuple[str, str]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith(".py"):
                yield prefix + entry.name, entry.path
            elif entry.name != "__pycache__" and entry.is_dir():
                yield from _sources(entry.path, f"{prefix}{entry.name}/")
