"""Settings that name something which the corpus does not have. For a confidential scope, that is an error."""

from collections.abc import Iterator
from difflib import get_close_matches

from goldspan.core.model.corpus_settings import AccessSettings, CorpusSettings
from goldspan.core.model.errors import Finding, Severity
from goldspan.services.repository.patterns import matcher
from goldspan.services.repository.project import PARAMS, Project


def access_faults(project: Project) -> list[Finding]:
    """Finds the slips that would leave confidential text unprotected."""
    if not project.settings(AccessSettings).confidential:
        return []
    return [finding for finding in unmatched_settings(project) if finding.severity == "error"]


def unmatched_settings(project: Project) -> list[Finding]:
    """Finds scopes, patterns and sidecars that apply to no document."""
    return [*_unknown_scopes(project), *_idle_patterns(project), *_lone_sidecars(project)]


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
