"""Slips that leave documents unprotected: settings that match nothing, and scopes that a rename loses."""

from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches

from goldspan.core.model.corpus_settings import AccessSettings, CorpusSettings
from goldspan.core.model.errors import Finding, InputError, Severity
from goldspan.core.text.phrases import phrase_hashes
from goldspan.services.repository.corpus import Corpus
from goldspan.services.repository.patterns import matcher
from goldspan.services.repository.project import PARAMS, Project

# A new document with this share of a deleted one's phrases, or the other way round, is its successor.
_SAME_DOCUMENT = 0.5


def access_faults(project: Project) -> list[Finding]:
    """Finds the slips that would leave confidential text unprotected."""
    if not project.settings(AccessSettings).confidential:
        return []
    return [finding for finding in unmatched_settings(project) if finding.severity == "error"]


def unmatched_settings(project: Project) -> list[Finding]:
    """Finds scopes, patterns and sidecars that apply to no document."""
    return [*_unknown_scopes(project), *_idle_patterns(project), *_lone_sidecars(project)]


def renamed_without_scopes(old: Corpus, new: Corpus) -> dict[str, str]:
    """From each document that a rename has opened to other readers, to its old name.

    A rename may come with edits, a split or another format. A sidecar that states the scopes is a decision.
    """
    gone = [doc_id for doc_id in old.doc_ids if doc_id not in new and old.scopes(doc_id)]
    added = [one for one in new.doc_ids if gone and one not in old and new.sidecar(one).scopes is None]
    before = {doc_id: _phrases(old, doc_id) for doc_id in gone} if added else {}
    renamed = {}
    for doc_id in added:
        if stricter := {one for one in gone if _is_stricter(old, one, new, doc_id)}:
            own = _phrases(new, doc_id)
            # The likest of all, so that near-copies which move together are each matched with their own.
            likest = max(gone, key=lambda one: len(own & before[one]) / (len(own | before[one]) or 1))
            shared, fewest = len(own & before[likest]), min(len(own), len(before[likest]))
            if likest in stricter and shared and shared >= _SAME_DOCUMENT * fewest:
                renamed[doc_id] = likest
    return renamed


def _is_stricter(old: Corpus, old_id: str, new: Corpus, new_id: str) -> bool:
    if old.is_confidential(old_id) and not new.is_confidential(new_id):
        return True
    return set(old.scopes(old_id)).isdisjoint(new.scopes(new_id))


def _phrases(corpus: Corpus, doc_id: str) -> set[int]:
    with suppress(InputError):  # The manifest stage is what reports an unreadable document.
        return set(phrase_hashes(text := corpus.text(doc_id))) or {hash(text)}
    return set()


def _unknown_scopes(project: Project) -> Iterator[Finding]:
    corpus, access = project.corpus, project.settings(AccessSettings)
    if not access.confidential:
        return
    known = {scope for doc_id in corpus.doc_ids for scope in corpus.scopes(doc_id)}
    for name in (name for name in access.confidential if name not in known):
        close = get_close_matches(name.lower(), known, n=1)
        hint = f"Did you mean `{close[0]}`? " if close else ""
        yield Finding(
            "confidential-unmatched",
            f"`access.confidential` names the scope `{name}`, which no document has",
            f"{hint}List names of scopes there, and give them to documents in `access.scopes`.",
            PARAMS,
            project.line_of_setting("access.confidential"),
        )


def _idle_patterns(project: Project) -> Iterator[Finding]:
    access, settings = project.settings(AccessSettings), project.settings(CorpusSettings)
    secret = {pattern for pattern, scopes in access.scopes.items() if set(scopes) & set(access.confidential)}
    patterns = {
        "access.scopes": list(access.scopes),
        "corpus.exclude": [pattern.removeprefix("!") for pattern in settings.exclude],
        "corpus.encodings": list(settings.encodings),
    }
    names = project.corpus.file_names
    for setting, own in patterns.items():
        for pattern in (pattern for pattern in own if not any(map(matcher([pattern]), names))):
            yield _finding(
                f"the pattern `{pattern}` in `{setting}` matches no file",
                "Correct it or remove it. A pattern is relative to corpus/, and letter case counts.",
                PARAMS,
                project.line_of_setting(setting),
                confidential=setting == "access.scopes" and pattern in secret,
            )


def _lone_sidecars(project: Project) -> Iterator[Finding]:
    corpus = project.corpus
    for doc_id, path in corpus.lone_sidecars.items():
        if corpus.sidecar(doc_id).scopes:
            yield _finding(
                f"gives scopes to `{doc_id}`, which is not there",
                "If the document was renamed, rename this file too. If it was deleted, delete this file.",
                path,
                None,
                confidential=corpus.is_confidential(doc_id),
            )


def _finding(message: str, remedy: str, file: str, line: int | None, *, confidential: bool) -> Finding:
    severity: Severity = "error" if confidential else "warning"
    code = "confidential-unmatched" if confidential else "setting-unmatched"
    return Finding(code, message, remedy, file, line, severity=severity)
