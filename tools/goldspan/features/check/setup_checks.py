"""Checks on the repository's set-up: settings that match nothing or stop DVC, and scopes that were lost."""

from collections.abc import Iterator

from goldspan.core.model.errors import Finding
from goldspan.features.check.comparison import unless_broken
from goldspan.features.check.policy import Policy
from goldspan.features.check.rules.problem import Problem
from goldspan.features.sections import bare_dates
from goldspan.services.repository.access import renamed_without_scopes, unmatched_settings
from goldspan.services.repository.project import Project


def setup_findings(policy: Policy, base: Project | None = None) -> Iterator[Finding]:
    """Checks the working tree. A slip that the base has too still counts, since it protects nothing."""
    found = [*unmatched_settings(policy.project), *bare_dates(policy.project)]
    with unless_broken():
        found += _lost_scopes(base, policy.project) if base else ()
    return filter(None, (Problem(finding).graded(policy.check) for finding in found))


def _lost_scopes(base: Project, project: Project) -> Iterator[Finding]:
    for doc_id, old_id in renamed_without_scopes(base.corpus, project.corpus).items():
        yield Finding(
            "scopes-lost",
            f"has the text of {old_id}, but not its scopes ({', '.join(base.corpus.scopes(old_id))})",
            "Rename its sidecar too, or add it to `access.scopes`. "
            f'If that is meant, state its scopes in {doc_id}.meta.json: {{"scopes": []}} opens it to all.',
            project.corpus.path(doc_id),
            1,
        )
