"""Which goldspan is running, for whatever must be built again after an upgrade."""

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
    for name in sorted(path.relative_to(package).as_posix() for path in package.rglob("*.py")):
        digest.update(name.encode() + (package / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()
