"""Keeping a pull request from choosing the addresses that CI reaches with its keys."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from goldspan.core.model.errors import InputError
from goldspan.core.model.yaml_text import parse_yaml_mapping
from goldspan.services.repository import dvc, git
from goldspan.services.repository.files import WorkingFiles
from goldspan.services.repository.sources import imported, submodule_urls

DVC_CONFIG = ".dvc/config"
_NAMES_A_REMOTE = re.compile(rb"(?m)^\s*\[\W*remote\b")


@dataclass(frozen=True)
class KnownAddresses:
    """The addresses that a base names."""

    tree: WorkingFiles
    commit: str
    trust_first: bool
    """Where the base has no address for something, the change may bring the first."""

    def require(self, pointers: Iterable[str], submodules: Iterable[str]) -> None:
        """Raises if pulling these would reach an address that only the change names."""
        root = self.tree.root
        dvc.refuse_committed_local_config(root, "new-address")
        for pointer in pointers:
            content = self.tree.read(pointer) or b""
            _require_own_output(content, pointer)
            self._compare(pointer, _address(content, pointer), _address(self._read(f"./{pointer}"), pointer))
        for path in submodules:
            self._compare(path, submodule_urls(root).get(path), submodule_urls(root, self.commit).get(path))
        lfs = WorkingFiles(git.top_level(root) or root).read(".lfsconfig")
        self._compare(".lfsconfig", lfs, self._read(".lfsconfig"))

    def dvc_config(self) -> bytes | None:
        """The base's settings for DVC. None where the change's own may be used."""
        config = self._read(f"./{DVC_CONFIG}")
        return None if self.trust_first and not _NAMES_A_REMOTE.search(config) else config

    def _read(self, path: str) -> bytes:
        return git.ask(self.tree.root, "show", f"{self.commit}:{path}") or b""

    def _compare(self, file: str, own: object, of_base: object) -> None:
        if own and own != of_base and (of_base or not self.trust_first):
            remedy = (
                "If you trust it, run `goldspan corpus pull` and `goldspan check --base` yourself, "
                "and merge this change by itself."
            )
            raise InputError.of("new-address", "names an address that the base does not", remedy, file=file)


def _address(pointer: bytes, file: str) -> dict[str, Any] | None:
    """All that an import says of its source, but for the revision."""
    if imported(pointer, file) is None:
        return None
    [source] = parse_yaml_mapping(pointer, file)["deps"]
    repository = source.get("repo")
    if isinstance(repository, dict):
        repository = {key: value for key, value in repository.items() if key not in ("rev", "rev_lock")}
    return {"path": source["path"], "repo": repository}


def _require_own_output(pointer: bytes, file: str) -> None:
    """A `.dvc` file can also name an address, or any place on the disk, as its output."""
    match parse_yaml_mapping(pointer, file):
        case {"outs": [{"path": path}], **rest} if "wdir" not in rest and f"{path}.dvc" == posixpath.basename(
            file
        ):
            return
    remedy = "Write it again with `dvc add`, or connect the source again."
    raise InputError.of("new-address", "points to other files than its name says", remedy, file=file)
