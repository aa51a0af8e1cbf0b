"""The one decision on which text may reach an LLM, a labelling server, a page or a pull request."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Self

from goldspan.core.model.corpus_settings import AccessSettings
from goldspan.core.model.errors import InputError, raise_if_any
from goldspan.core.model.item import Item
from goldspan.core.model.run import Retrieved
from goldspan.core.model.verdict import Anchor, Judged
from goldspan.core.text.phrases import phrase_hashes
from goldspan.services.repository.access import access_faults, renamed_without_scopes
from goldspan.services.repository.project import Project


class OutletGate:
    """Says which text may leave the repository. Where it cannot tell, the answer is no.

    Give it every revision whose text is shown, the newest last: what is secret in one is secret in all.
    """

    def __init__(self, *revisions: Project, posted: bool = False) -> None:
        self._revisions, self._posted = revisions, posted

    @classmethod
    def open(cls, *revisions: Project) -> Self:
        """The gate for an LLM, a labelling server or a page, which holds back confidential text.

        Raises if the newest revision's confidential scopes do not fit its documents.
        """
        raise_if_any(access_faults(revisions[-1]) if revisions else [])
        return cls(*revisions)

    @classmethod
    def for_pull_request(cls, *revisions: Project) -> Self:
        """The gate for what is posted, which holds back the text of every document that has scopes.

        It does not raise, since `check` must still report. Where `open` would, it allows nothing.
        """
        return cls(*revisions, posted=True)

    def allows_document(self, doc_id: str) -> bool:
        """Whether a document's text may go. One that is gone may have taken its scopes with it."""
        known = any(doc_id in project.corpus for project in self._revisions)
        return not self._is_secret(doc_id) and (known or not self._has_confidential)

    def allows_text(self, *texts: str | None) -> bool:
        """Whether texts of unknown origin may go: they repeat no phrase that only secret documents have."""
        if self._broken:
            return False
        if not self._secret_phrases:
            return True
        repeated = self._secret_phrases.intersection(p for text in texts if text for p in phrase_hashes(text))
        return not repeated or repeated <= self._open_phrases

    def allows_item(self, item: Item | Judged) -> bool:
        """Whether an item's evidence and answers may go. With its verdicts, today's places count too."""
        if isinstance(item, Judged):
            evidence = all(self._allows_anchor(anchor) for anchors in item.anchors for anchor in anchors)
            item = item.entry.item
        else:
            evidence = all(self.allows_document(span.doc_id) for span in item.spans())
        evidence = evidence and all(map(self.allows_document, item.gold_documents))
        return evidence and item.expected_behavior != "refuse" and self.allows_text(*_texts(item))

    def allows_reply(self, passages: Iterable[Retrieved], *texts: str | None, refuse: bool = False) -> bool:
        """Whether a system's answer, and what is said about it, may go.

        An answer may repeat any of the `passages`, and one with no place may be from anywhere. `refuse`
        says that the item expects a refusal.
        """
        for passage in passages:
            unplaced = passage.characters and not passage.places
            if (unplaced and self._has_confidential) or any(map(self._is_secret, passage.doc_ids)):
                return False
        return not refuse and self.allows_text(*texts)

    def allows_passage(self, doc_id: str, *, refuse: bool = False) -> bool:
        """Whether a passage may be shown beside an item. For a refusal, restricted text is its evidence."""
        return self.allows_document(doc_id) and not (refuse and self._is_secret(doc_id, any_scope=True))

    def _allows_anchor(self, anchor: Anchor) -> bool:
        today = [place.doc_id for place in (anchor.place, *anchor.others) if place]
        pinned = anchor.span.doc_id
        # Evidence that holds has the same words today, so it does not matter that its old document is gone.
        old = not self._is_secret(pinned) if anchor.holds else self.allows_document(pinned)
        return old and all(map(self.allows_document, today))

    def _is_secret(self, doc_id: str, *, any_scope: bool = False) -> bool:
        try:
            return self._broken or any(
                corpus.scopes(name) if any_scope or self._posted else corpus.is_confidential(name)
                for name in {doc_id, self._old_names.get(doc_id, doc_id)}
                for corpus in (project.corpus for project in self._revisions)
            )
        except InputError:
            return True

    @cached_property
    def _old_names(self) -> dict[str, str]:
        if len(self._revisions) < 2:
            return {}
        return renamed_without_scopes(self._revisions[0].corpus, self._revisions[-1].corpus)

    @cached_property
    def _broken(self) -> bool:
        try:
            return bool(self._revisions and access_faults(self._revisions[-1]))
        except InputError:
            return True

    @cached_property
    def _has_confidential(self) -> bool:
        try:
            return any(project.settings(AccessSettings).confidential for project in self._revisions)
        except InputError:
            return True

    @cached_property
    def _secret_phrases(self) -> set[int]:
        if not self._has_confidential:
            return set()
        return {phrase for project in self._revisions for phrase in self._phrases(project, secret=True)}

    @cached_property
    def _open_phrases(self) -> set[int]:
        """Those of the secret documents that an open one has too, such as a footer."""
        # The oldest revision, so that a change cannot reveal a text by copying it.
        return self._secret_phrases.intersection(self._phrases(self._revisions[0], secret=False))

    def _phrases(self, project: Project, *, secret: bool) -> Iterator[int]:
        for doc_id in project.corpus.doc_ids:
            if self._is_secret(doc_id) == secret:
                with suppress(InputError):  # The manifest stage is what reports an unreadable document.
                    yield from phrase_hashes(project.corpus.text(doc_id))


def _texts(item: Item) -> list[str | None]:
    claims = map(str, (*item.key_points, *item.forbidden_claims))
    turns, quotes = (turn.content for turn in item.history), (span.words for span in item.spans())
    return [item.question, item.ground_truth_answer, item.notes, *claims, *turns, *quotes, *item.unanchored]
