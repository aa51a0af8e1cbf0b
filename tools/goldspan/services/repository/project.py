"""A testset repository: its files, settings and corpus."""

import os
import re
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self, TypeVar, cast

from goldspan.core.model.corpus_settings import AccessSettings, CorpusSettings
from goldspan.core.model.errors import FieldFinding, Finding, InputError
from goldspan.core.model.record import validate
from goldspan.core.model.settings import FORMAT_VERSION, Settings
from goldspan.core.model.yaml_text import line_of, parse_yaml_mapping
from goldspan.services.repository.corpus import Corpus
from goldspan.services.repository.files import Files, WorkingFiles, ignored_folder, read_whole
from goldspan.services.repository.journal import finish_interrupted

PARAMS = "params.yaml"
S = TypeVar("S", bound=Settings)
_NAMES_A_FORMAT = re.compile(rb"""(?m)^(\xef\xbb\xbf)?["']?format_version["']? *:""")


def repository_root(start: Path) -> Path | None:
    """Finds the testset repository at or above a folder. Other DVC projects have a params.yaml too."""
    for folder in (start, *start.parents):
        params = folder / PARAMS
        if params.is_file() and (
            (folder / "testsets").is_dir() or _NAMES_A_FORMAT.search(read_whole(params))
        ):
            return folder
    return None


class Project:
    """A testset repository, read from the working tree unless a revision's `files` are given."""

    def __init__(self, root: Path, files: Files | None = None, *, params_from: Files | None = None) -> None:
        self.tree = WorkingFiles(root)
        self.root = self.tree.root
        self.files = files or self.tree
        self._params_from = params_from or self.files
        self._settings: dict[str, Settings] = {}

    @classmethod
    def open(cls, start: Path | str = ".") -> Self:
        """Opens the repository at or above `start`, and finishes any change that was interrupted."""
        start = Path(start).resolve()
        if (root := repository_root(start)) is None:
            cause = f"no {PARAMS} in {start} or above it has `format_version`, or testsets/ beside it"
            remedy = "Change to a testset repository, or make one with `goldspan init DIR`."
            raise InputError.of("no-repository", cause, remedy)
        project = cls(root)
        project.params  # noqa: B018 - a newer format is refused before anything is touched
        finish_interrupted(project.tree)
        return project

    @cached_property
    def params(self) -> dict[str, Any]:
        """The content of `params.yaml`. A format that is newer than this goldspan is refused."""
        params = parse_yaml_mapping(self._params_from.read(PARAMS) or b"", PARAMS)
        version = params.get("format_version", 1)
        if str(version) not in map(str, range(1, FORMAT_VERSION + 1)):
            cause = f"the repository has format {version!r}, and this goldspan reads up to {FORMAT_VERSION}"
            raise InputError.of("newer-format", cause, "Upgrade goldspan.", file=PARAMS)
        return params

    @property
    def format_version(self) -> int:
        """The format of the repository's files."""
        return int(self.params.get("format_version", 1))

    def settings(self, kind: type[S]) -> S:
        """Reads and validates one section of `params.yaml`."""
        if kind.section not in self._settings:
            value = self.params.get(kind.section) or {}
            try:
                self._settings[kind.section] = validate(kind, value, file=PARAMS, within=kind.section)
            except InputError as error:
                raise InputError(map(self._with_line, error.findings)) from None
        return cast(S, self._settings[kind.section])

    def line_of_setting(self, name: str) -> int | None:
        """Finds the line of `params.yaml` that has a dotted name, or else its nearest parent."""
        return line_of(self.files.read(PARAMS) or b"", name.split("."))

    def _with_line(self, finding: Finding) -> Finding:
        line = self.line_of_setting(finding.field) if isinstance(finding, FieldFinding) else None
        return replace(finding, line=line)

    @cached_property
    def corpus(self) -> Corpus:
        """The documents under `corpus/`."""
        return Corpus(
            self.files,
            self.settings(CorpusSettings),
            self.settings(AccessSettings),
            partial(_cache_folder, self.tree),
            self.format_version,
        )

    def cache(self, name: str) -> Path:
        """Returns a folder for what can be derived again. That of a read-only checkout lasts for one run."""
        return _cache_folder(self.tree, name)

    def state(self, name: str) -> Path:
        """Returns a folder, outside git, for what is costly to lose: LLM replies, unfinished runs."""
        return _made(ignored_folder(self.tree.locate(".goldspan")) / name)


def _cache_folder(tree: WorkingFiles, name: str) -> Path:
    if not os.access(tree.root, os.W_OK):
        return _made(Path(_scratch().name) / name)
    return _made(ignored_folder(tree.locate("manifests/.cache")) / name)


@cache
def _scratch() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="goldspan-")


def _made(folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    return folder
