"""The team's rules for its testsets, from the working tree or from a pull request's base."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, TypeVar

from goldspan.core.model.entry import Entry
from goldspan.core.model.errors import InputError
from goldspan.core.model.release_settings import ReleaseSettings
from goldspan.core.splitting.plan import Rules
from goldspan.core.splitting.settings import SplitSettings
from goldspan.features.check.rules.leakage import predates, seen_in_training
from goldspan.features.check.settings import CheckSettings
from goldspan.services.repository.project import PARAMS, Project

if TYPE_CHECKING:
    from goldspan.features.check.metadata_schema import MetadataSchema

T = TypeVar("T")


@dataclass(frozen=True)
class Policy:
    """The settings in force: the base's where it has sound ones, or else the project's."""

    project: Project
    base: Project | None = None

    @cached_property
    def check(self) -> CheckSettings:
        """The `check` settings in force."""
        return self._read(lambda source: source.settings(CheckSettings))

    @cached_property
    def split(self) -> SplitSettings:
        """The `split` settings in force."""
        return self._read(lambda source: source.settings(SplitSettings))

    @cached_property
    def release(self) -> ReleaseSettings:
        """The `release` settings in force."""
        return self._read(lambda source: source.settings(ReleaseSettings))

    @cached_property
    def metadata_schema(self) -> "MetadataSchema | None":
        """The team's schema for `metadata`, if it has one."""
        if not (path := self.check.metadata_schema):
            return None
        from goldspan.features.check.metadata_schema import MetadataSchema

        return self._read(lambda source: MetadataSchema(str(PurePosixPath(path)), source.files.read))

    def _read(self, read: Callable[[Project], T]) -> T:
        # Where the base's is broken, the change that mends it must be able to pass.
        with suppress(InputError):
            if self.base and (self.base.params or self.base.files.read(PARAMS) is not None):
                return read(self.base)
        return read(self.project)

    def edited_sections(self) -> list[str]:
        """The sections in which the working tree differs from the policy in force."""
        in_force = (self.check, self.release, self.split)
        return [own.section for own in in_force if own != self.project.settings(type(own))]

    def split_rules(self, entries: Collection[Entry], *, locked: bool) -> Rules:
        """The rules for splitting these entries, with the items that may only go to dev."""
        leakage = self.check.leakage
        inbox = [entry for entry in entries if entry.split == "inbox" and entry.item.status == "ready"]
        dev_only = {entry.item.id: "its date" for entry in inbox if predates(entry, leakage.cutoff)}
        seen = seen_in_training(inbox, self.training_texts(self.project))
        dev_only |= {key: f"{file}:{line}" for key, (file, line) in seen.items()}
        return Rules(self.split.holdout, locked, leakage.separate_documents, dev_only)

    def training_texts(self, project: Project) -> Iterator[tuple[str, int, str]]:
        """Reads the training files as that revision has them: each text with its file and line."""
        for name in self.check.leakage.training_files:
            from goldspan.features.check.training_files import training_texts

            with TemporaryDirectory() as folder:
                path = project.tree.locate(name)
                if project.files is not project.tree:
                    path = Path(folder) / path.name
                    path.write_bytes(project.files.read(str(PurePosixPath(name))) or b"")
                elif not path.is_file():
                    remedy = "Run `dvc pull`, or take it out of `check.leakage.training_files` first."
                    raise InputError.of("no-file", "the training file is not there", remedy, file=name)
                yield from ((name, line, text) for line, text in training_texts(path))
