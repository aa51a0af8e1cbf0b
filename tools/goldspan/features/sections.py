"""Every section of `params.yaml`, and checking them all at once."""

import datetime
from collections.abc import Iterator
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path

from goldspan.core.chunking.settings import ChunkingSettings
from goldspan.core.model.corpus_settings import AccessSettings, CorpusSettings
from goldspan.core.model.errors import Finding, InputError, raise_if_any
from goldspan.core.model.release_settings import ReleaseSettings
from goldspan.core.model.settings import Settings
from goldspan.core.model.snapshot import NewTextSettings
from goldspan.core.splitting.settings import SplitSettings
from goldspan.services.llm.settings import LlmSettings
from goldspan.services.repository.project import PARAMS, Project

_SHARED = (
    AccessSettings,
    ChunkingSettings,
    CorpusSettings,
    LlmSettings,
    NewTextSettings,
    ReleaseSettings,
    SplitSettings,
)


def all_sections() -> dict[str, type[Settings]]:
    """The shared sections, and those that the features' `settings.py` define, by name."""
    for path in Path(__file__).parent.glob("*/settings.py"):
        import_module(f"{__package__}.{path.parent.name}.settings")
    kinds: set[type[Settings]] = {*_SHARED, *Settings.__subclasses__()}
    return {kind.section: kind for kind in sorted(kinds, key=lambda kind: kind.section)}


def bare_dates(project: Project) -> list[Finding]:
    """Finds dates without quotes. DVC loads all of params.yaml, the team's keys too, and refuses those."""
    cause, remedy = "is a date without quotes, which DVC cannot read", 'Put it in quotes: "2026-06-01".'
    return [
        Finding("bare-date", f"`{name}` {cause}", remedy, PARAMS, project.line_of_setting(name))
        for name in dict.fromkeys(_dates(project.params))
    ]


def _dates(value: object, *path: str) -> Iterator[str]:
    if isinstance(value, datetime.date):
        yield ".".join(path)
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _dates(inner, *path, str(key))


def require_sound_settings(project: Project) -> None:
    """Raises on a fault in any section. Other keys are the team's own, unless they look like a slip."""
    sections = all_sections()
    findings: list[Finding] = []
    for name in map(str, project.params):
        if name in sections:
            try:
                project.settings(sections[name])
            except InputError as error:
                findings += error.findings
        elif close := get_close_matches(name.lower(), sections, n=1, cutoff=0.8):
            cause, remedy = f"unknown section `{name}`", f"Did you mean `{close[0]}`?"
            findings.append(Finding("schema", cause, remedy, PARAMS, project.line_of_setting(name)))
    raise_if_any(findings)
