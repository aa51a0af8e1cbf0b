"""A release: the lock on a holdout, and what it was locked against."""

import re
from collections.abc import Collection, Container, Iterable, Mapping
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import AfterValidator, Field, JsonValue, PrivateAttr, model_validator

from goldspan.core.model.carried import Digested, DigestMap
from goldspan.core.model.entry import Entry
from goldspan.core.model.item import AnyCase
from goldspan.core.model.record import Record, digest_of
from goldspan.core.text.names import is_portable_name

ReleaseStatus = Literal["active", "dev", "deprecated"]
VERSION_RULE = "Use letters, digits, `.`, `_`, `+` and `-`, such as `v1` or `2026.03`."


def is_version(name: str) -> bool:
    """Whether the name serves as a file's name and as a git tag, and cannot pass for an option."""
    shaped = re.fullmatch(r"\w[\w.+-]{0,59}", name) and ".." not in name and not name.endswith(".lock")
    return bool(shaped) and is_portable_name(name)


def _version(name: str) -> str:
    if not is_version(name):
        raise ValueError("is not a version's name")
    return name


Version = Annotated[str, AfterValidator(_version)]


class ReleaseDifference(NamedTuple):
    """An item or document that was added, removed or changed."""

    name: str
    kind: Literal["added", "removed", "changed"]


class Digests(Record):
    """SHA-256, taken from content and never from the bytes of a derived file."""

    holdout: str = Field(description="Of `items`.")
    corpus: str = Field(description="Of `documents`.")
    chunking: str = Field(description="Of `chunking`, and of the team's own chunks where those are used.")


class CorpusSource(Record):
    """Where some of the documents come from."""

    path: str = Field(description="In this repository, such as `corpus`.")
    kind: Literal["git", "folder", "submodule"] = Field(description="A bucket is a `folder`.")
    url: str = Field(description="The repository, folder or bucket.")
    folder: str | None = Field(None, description="The folder that is imported from a git repository.")
    revision: str = Field(description="The commit, or DVC's digest of a folder.")

    def __str__(self) -> str:
        return self.url if self.folder in (None, ".") else f"{self.folder} in {self.url}"


class Release(Record):
    """`testsets/<name>/releases/<id>.json`. Once merged, only its status may change."""

    id: Version = Field(description="The version.")
    status: Annotated[ReleaseStatus, AnyCase] = Field(
        description="`active` is enforced and gates releases; `dev` is for iteration; `deprecated`: history."
    )
    created_at: str = Field(description="In UTC.")
    supersedes: tuple[Version, ...] = Field((), description="The releases that this one replaces.")
    based_on_model: str | None = Field(None, description="The model that was current when it was locked.")
    data_sources: dict[str, int] = Field({}, description="Ready holdout items by `data_source`.")
    size: int = Field(ge=0, description="Ready items in the holdout.")
    notes: str | None = Field(None, description="For people.")
    digests: Digests = Field(description="Of the holdout's items, the corpus and the chunking.")
    chunking: dict[str, JsonValue] = Field(description="That section of `params.yaml`.")
    items: dict[str, str] = Field(description="The digest of every item in the holdout, by id.")
    documents: dict[str, str] = Field(description="The digest of every document's text, by doc_id.")
    cited: dict[str, tuple[str, ...]] = Field(
        {}, description="The document of each span of each item, by id. A release of format 1 has none."
    )
    sources: tuple[CorpusSource, ...] = Field(
        (), description="The revisions of documents that live elsewhere. A release of format 1 has none."
    )
    _carried: DigestMap = PrivateAttr(default_factory=DigestMap)

    @model_validator(mode="after")
    def _digests_fit(self) -> Self:
        if (self.digests.holdout, self.digests.corpus) != (digest_of(self.items), digest_of(self.documents)):
            raise ValueError("its digests do not fit its lists of items and documents, so it was edited")
        return self

    def carried_by(self, digests: DigestMap) -> Self:
        """The same release, comparing with the help of an upgrade's map."""
        release = self.model_copy()
        release._carried = digests
        return release

    def citing_as(self, entries: Iterable[Entry]) -> Self:
        """The same release, with the documents that its items cite in a revision that is trusted."""
        return self.model_copy(update={"cited": {**self.cited, **holdout_documents(entries)}})

    def item_differences(
        self, entries: Iterable[Entry], corpus: Container[str] = ()
    ) -> list[ReleaseDifference]:
        """Compares a holdout with the release. Evidence may change its document only if the first is gone."""
        entries = list(entries)
        held = self._as_locked("item", holdout_digests(entries), self.items)
        for key, doc_ids in holdout_documents(entries).items():
            pairs = zip(self.cited.get(key, ()), doc_ids, strict=False)
            if any(locked != today and locked in corpus for locked, today in pairs):
                held[key] = None
        return differences(self.items, held)

    def document_differences(self, digests: Mapping[str, str]) -> list[ReleaseDifference]:
        """Compares the digests of a corpus's texts with the release."""
        return differences(self.documents, self._as_locked("document", digests, self.documents))

    def _as_locked(
        self, kind: Digested, today: Mapping[str, str], locked: Mapping[str, str]
    ) -> dict[str, str | None]:
        as_stored = self._carried.as_stored
        stored = {name: as_stored(kind, name, digest, self.id) for name, digest in today.items()}
        return {name: digest for name, digest in stored.items() if digest or name in locked}


def differences(old: Mapping[str, object], new: Mapping[str, object]) -> list[ReleaseDifference]:
    """The keys that were added, removed or changed between two mappings, in order."""
    return [
        ReleaseDifference(name, "added" if name not in old else "changed" if name in new else "removed")
        for name in sorted(old.keys() | new.keys())
        if name not in old or name not in new or old[name] != new[name]
    ]


def holdout_digests(entries: Iterable[Entry]) -> dict[str, str]:
    """What a release's `items` would be now."""
    return dict(sorted((entry.item.id, entry.item.digest) for entry in entries if entry.split == "holdout"))


def holdout_documents(entries: Iterable[Entry]) -> dict[str, tuple[str, ...]]:
    """What a release's `cited` would be now."""
    items = sorted((entry.item for entry in entries if entry.split == "holdout"), key=lambda item: item.id)
    return {item.id: tuple(span.doc_id for span in item.spans()) for item in items if item.evidence}


def enforced(releases: Collection[Release]) -> list[Release]:
    """The active releases that no other active one supersedes."""
    active = [release for release in releases if release.status == "active"]
    replaced = {name for release in active for name in release.supersedes}
    # Releases that supersede each other in a ring must not cancel out.
    return [release for release in active if release.id not in replaced] or active


def release_path(testset: str, version: str) -> str:
    """The path of a release's file, from the repository's root."""
    return f"testsets/{testset}/releases/{version}.json"
