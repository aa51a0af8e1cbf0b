"""A testset repository: its files, settings and corpus."""

import re
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from goldspan.adapters.yaml_text import line_of, parse_yaml_mapping
from goldspan.model.errors import Finding, InputError
from goldspan.model.record import validate
from goldspan.model.settings import FORMAT_VERSION, Settings, all_sections
from goldspan.model.settings.corpus import AccessSettings, CorpusSettings
from goldspan.storage.corpus import Corpus
from goldspan.storage.files import Files, WorkingFiles, ignored_folder
from goldspan.storage.journal import finish_interrupted

PARAMS = "params.yaml"
S = TypeVar("S", bound=Settings)


class Project:
    """Reads through `files`, which is the working tree unless a revision's files are given."""

    def __init__(self, root: Path, files: Files | None = None) -> None:
        self.tree = WorkingFiles(root)
        self.root = self.tree.root
        self.files = files or self.tree
        self._settings: dict[str, Settings] = {}

    @classmethod
    def open(cls, start: Path | str = ".") -> Self:
        """The repository at or above `start`."""
        start = Path(start).resolve()
        root = next((folder for folder in (start, *start.parents) if (folder / PARAMS).is_file()), None)
        if root is None:
            remedy = "Change to a testset repository, or make one with `goldspan init DIR`."
            raise InputError.of("no-repository", f"no {PARAMS} in {start} or above it", remedy)
        project = cls(root)
        project.params  # noqa: B018 - a newer format is refused before anything is touched
        finish_interrupted(project.tree)
        return project

    @cached_property
    def params(self) -> dict[str, Any]:
        params = parse_yaml_mapping(self.files.read(PARAMS) or b"", PARAMS)
        version = params.get("format_version", 1)
        if str(version) not in map(str, range(1, FORMAT_VERSION + 1)):
            cause = f"the repository has format {version!r}, and this goldspan reads up to {FORMAT_VERSION}"
            raise InputError.of("newer-format", cause, "Upgrade goldspan.", file=PARAMS)
        return params

    def settings(self, kind: type[S]) -> S:
        if kind.section not in self._settings:
            value = self.params.get(kind.section) or {}
            try:
                self._settings[kind.section] = validate(kind, value, file=PARAMS, within=kind.section)
            except InputError as error:
                raise InputError(map(self._with_line, error.findings)) from None
        return cast(S, self._settings[kind.section])

    def settings_findings(self) -> list[Finding]:
        """Faults in any section. Other top-level keys are the team's own, unless they look like a slip."""
        sections = all_sections()
        findings: list[Finding] = []
        for name in map(str, self.params):
            if name in sections:
                try:
                    self.settings(sections[name])
                except InputError as error:
                    findings += error.findings
            elif close := get_close_matches(name.lower(), sections, n=1, cutoff=0.8):
                slip = Finding("schema", f"unknown section `{name}`", f"Did you mean `{close[0]}`?", PARAMS)
                findings.append(self._with_line(slip))
        return findings

    def _with_line(self, finding: Finding) -> Finding:
        path = re.findall(r"`([^`]*)`", finding.message)[0].split(".")
        return replace(finding, line=line_of(self.files.read(PARAMS) or b"", path))

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus(self.files, self.settings(CorpusSettings), self.settings(AccessSettings), self.cache)

    def cache(self, name: str) -> Path:
        """A folder for what can be derived again."""
        return _made(ignored_folder(self.tree.locate("manifests/.cache")) / name)

    def state(self, name: str) -> Path:
        """A folder, outside git, for what is costly to lose: LLM replies, unfinished runs."""
        return _made(ignored_folder(self.tree.locate(".goldspan")) / name)


def _made(folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    return folder
