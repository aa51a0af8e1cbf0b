"""`upgrade`: work out every change, then write all of them or none."""

from dataclasses import dataclass, field

from goldspan.core.model.errors import Finding
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.settings import FORMAT_VERSION
from goldspan.features.sections import require_sound_settings
from goldspan.features.upgrade.chunks import ChangedChunks, changed_chunks
from goldspan.features.upgrade.init_files import init_files
from goldspan.features.upgrade.testsets import UpgradedTestset, as_upgraded
from goldspan.services.repository import git
from goldspan.services.repository.project import Project
from goldspan.services.repository.pulled import require_whole_corpus
from goldspan.services.repository.templates import ENGINE_FILE, engine_line, own_pin
from goldspan.services.testset.edit import editing


@dataclass(frozen=True)
class UpgradeResult:
    """What `upgrade` did, or would do."""

    old_format: int
    new_format: int
    dry_run: bool
    testsets: dict[str, UpgradedTestset] = field(default_factory=dict)
    new_documents: list[str] = field(default_factory=list)
    """Files that the old format did not read."""
    chunks: list[ChangedChunks] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    """The files that change."""
    kept: list[str] = field(default_factory=list)
    """Files from `init` that have a newer template, and that the team has edited."""
    warnings: list[Finding] = field(default_factory=list)
    in_subfolder: bool = False
    """Workflows and hooks count only at the top of the git work tree, which `upgrade` does not write."""
    pin: str = field(default_factory=own_pin)
    """This goldspan, as `pyproject.toml` would name it."""


def upgrade(project: Project, *, dry_run: bool = False, progress: Progress = no_progress) -> UpgradeResult:
    """Moves a repository to today's format. One that has it already is left as it is."""
    with editing(project) as edit:
        old = Project(project.root)  # Another upgrade may have held the lock.
        if old.format_version == FORMAT_VERSION:
            return UpgradeResult(FORMAT_VERSION, FORMAT_VERSION, dry_run)
        require_sound_settings(old)
        require_whole_corpus(old)
        upgraded, templates = as_upgraded(old, progress), init_files(old)
        contents = upgraded.contents | templates.updated | {ENGINE_FILE: engine_line(FORMAT_VERSION).encode()}
        result = UpgradeResult(
            old.format_version,
            FORMAT_VERSION,
            dry_run,
            upgraded.testsets,
            [doc_id for doc_id, digests in upgraded.texts.items() if digests.old is None],
            changed_chunks(old, upgraded.project, upgraded.texts),
            sorted(path for path, content in contents.items() if content != old.files.read(path)),
            templates.kept,
            [one for doc_id in upgraded.texts for one in upgraded.project.corpus.warnings(doc_id)],
            bool(git.prefix(old.root)),
        )
        if not dry_run:
            edit.contents |= contents
    return result
