"""Bringing the files that `init` wrote up to date, unless the team has edited them."""

import hashlib
import re
from typing import NamedTuple

from goldspan.services.repository import git
from goldspan.services.repository.project import PARAMS, Project
from goldspan.services.repository.sources import corpus_sources
from goldspan.services.repository.templates import (
    PIN_MARK,
    REQUIREMENTS,
    lacks_pin,
    own_requirement,
    template_layer,
    top_files,
)

_WORKFLOW = ".github/workflows/goldspan.yml"
# The templates of format 1's `init`. Never change these digests.
_FORMAT_1 = {
    "Makefile": "cd45c44e0b5bd1f1",
    "README.md": "bae52c54cc30b4f0",
    ".gitattributes": "c178f1cb797d1567",
    ".github/CODEOWNERS": "3a790ed2334f38d9",
    _WORKFLOW: "d46a82fdfbc4e5f3",
    ".gitignore": "9e414347927cdb29",
    ".pre-commit-config.yaml": "3a9e5bde489ec225",
    "dvc.yaml": "6c6539e255672bc5",
    "pyproject.toml": "ba737aa8e82b406b",
    "stages/manifest.py": "cf3c5fe3903e03d5",
    "stages/push_review.py": "66c3d9fb0de0f01c",
    "stages/remap.py": "5139be54457cd08b",
    "stages/score.py": "0ae56bb73e65493b",
}
_PIN = re.compile(rb'(?<=dependencies = \[")goldspan[^"\n]*')


class InitFiles(NamedTuple):
    """The files whose template has changed since format 1."""

    updated: dict[str, bytes]
    kept: list[str]
    """Edited by the team."""


def init_files(project: Project) -> InitFiles:
    """Compares a repository with today's templates. Deleted files and goldspan's pin stay as they are."""
    files, found = project.files, InitFiles({}, [])
    # A team that deleted GitHub's workflow wants no second one.
    scheduled = files.read(_WORKFLOW) is not None and bool(corpus_sources(project.tree))
    templates = template_layer("repository") | top_files(
        "github", git.prefix(project.root), scheduled=scheduled
    )
    if lacks_pin(files):
        del templates["pyproject.toml"]
        if files.read(REQUIREMENTS) is None:
            found.updated[REQUIREMENTS] = f"{own_requirement()}\n".encode()
    for path, template in templates.items():
        if path == PARAMS or _digest(template) == _FORMAT_1.get(path):
            continue
        if (own := files.read(path)) is None:
            if path not in _FORMAT_1:
                found.updated[path] = template
        elif (digest := _digest(_PIN.sub(PIN_MARK, own))) == _FORMAT_1.get(path):
            found.updated[path] = (
                template.replace(PIN_MARK, pin[0]) if (pin := _PIN.search(own)) else template
            )
        elif digest != _digest(template):
            found.kept.append(path)
    return found


def _digest(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]
