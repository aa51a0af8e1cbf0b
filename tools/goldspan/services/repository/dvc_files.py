"""Files that a revision keeps under DVC: in its cache, the working tree, or its remote or source."""

import json
import os
import posixpath
import re
from functools import cached_property
from typing import Any

from goldspan.core.model.errors import InputError
from goldspan.core.model.yaml_text import parse_yaml_mapping
from goldspan.services.repository import git
from goldspan.services.repository.dvc import refuse_committed_local_config
from goldspan.services.repository.files import WorkingFiles
from goldspan.services.repository.pulled import cache_path, md5_of

_MD5 = re.compile(r"[0-9a-f]{32}(\.dir)?")


class DvcFiles:
    """Reads the files that one commit keeps under DVC."""

    def __init__(self, tree: WorkingFiles, commit: str) -> None:
        self._tree = tree
        self._commit = commit
        self._may_ask = False

    def files_of(self, pointer: str, content: bytes) -> dict[str, str]:
        """Maps the path of every file that a `.dvc` file stands for to its MD5."""
        files: dict[str, str] = {}
        outputs = parse_yaml_mapping(content, pointer).get("outs")
        for output in outputs if isinstance(outputs, list) else []:
            if isinstance(output, dict) and _MD5.fullmatch(md5 := str(output.get("md5"))):
                path = posixpath.normpath(posixpath.join(posixpath.dirname(pointer), str(output.get("path"))))
                files |= self._folder(path, md5) if md5.endswith(".dir") else {path: md5}
        return files

    def _folder(self, path: str, md5: str) -> dict[str, str]:
        if (listing := self._from_cache(md5)) is not None:
            return {f"{path}/{file['relpath']}": file["md5"] for file in json.loads(listing)}
        found = self._from_remote("find", path, detail=True)
        files = {
            posixpath.relpath(name, self._address(".")): facts["dvc_info"].get("md5")
            for name, facts in found.items()
            if facts.get("dvc_info")
        }
        # The git repository that a folder is imported from knows no MD5.
        return {name: own or md5_of(self._from_remote("read_bytes", name)) for name, own in files.items()}

    def read(self, path: str, md5: str) -> bytes:
        """Reads one version of a file from DVC's cache, or else the working tree, or else the remote."""
        data = self._from_cache(md5)
        if data is None:
            data = self.from_working_tree(path, md5)
        return bytes(self._from_remote("read_bytes", path)) if data is None else data

    def from_working_tree(self, path: str, md5: str) -> bytes | None:
        """Reads the file from the working tree. Returns None where that has another version."""
        data = self._tree.read(path)
        return data if data is not None and md5_of(data) == md5 else None

    def _from_cache(self, md5: str) -> bytes | None:
        path = cache_path(self._tree.root / ".dvc/cache", md5)
        return path.read_bytes() if _MD5.fullmatch(md5) and path.is_file() else None

    def _from_remote(self, method: str, path: str, **options: object) -> Any:
        if not self._may_ask:
            refuse_committed_local_config(self._tree.root, "not-fetched")
            self._may_ask = True
        try:
            return getattr(self._system, method)(self._address(path), **options)
        except Exception as error:  # Every kind of remote has errors of its own.
            cause = f"DVC cannot give its version of commit {self._commit[:12]} ({type(error).__name__})"
            remedy = (
                "Check that you can read its remote, or the repository that it is imported from. "
                "Run `dvc push` where that version was added."
            )
            raise InputError.of("not-fetched", cause, remedy, file=path) from None

    def _address(self, path: str) -> str:
        return posixpath.normpath(f"/{path}")

    @cached_property
    def _system(self) -> Any:
        """With the revision's settings. `DVCFileSystem(path, rev=)` would take the working tree's remote."""
        os.environ.setdefault("DVC_NO_ANALYTICS", "1")
        from dvc.api import DVCFileSystem
        from dvc.config import Config
        from dvc.fs import GitFileSystem
        from dvc.repo import Repo
        from dvc.scm import SCM

        scm = SCM(str(self._tree.root))
        files = GitFileSystem(scm=scm, rev=self._commit)
        top = self._address(git.prefix(self._tree.root))
        own = Config.load_file(posixpath.join(top, ".dvc/config"), fs=files)
        # Inside a commit, DVC would take a relative folder to start at the root of the disk.
        settings = {
            "cache": self._rooted(own.get("cache", {}), "dir"),
            "remote": {name: self._rooted(remote, "url") for name, remote in own.get("remote", {}).items()},
        }
        return DVCFileSystem(repo=Repo(top, fs=files, scm=scm, config=settings))

    def _rooted(self, section: dict[str, str], key: str) -> dict[str, str]:
        relative = section.get(key, "").startswith(".")
        return {key: os.path.normpath(self._tree.root / ".dvc" / section[key])} if relative else {}
