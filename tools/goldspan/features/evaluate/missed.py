"""Handing a scored run's best passages to `review`, which proposes those that the labeller missed."""

from pathlib import Path

from goldspan.core.model.errors import InputError
from goldspan.core.model.progress import Progress, no_progress
from goldspan.features.evaluate.results import saved_result
from goldspan.features.review import ProposedAlternatives, propose_alternatives
from goldspan.services.repository.corpus import text_digest
from goldspan.services.repository.project import Project


def propose_from(
    project: Project, path: Path, top: int, progress: Progress = no_progress, *, dry_run: bool = False
) -> ProposedAlternatives:
    """Proposes alternatives from the first `top` passages of each item in a saved result."""
    result = saved_result(path)
    if result is None or result.split is None:
        remedy = "Score a run against the testset with `goldspan score RUN -o FILE`, and give that file."
        raise InputError.of("usage", "is not a result of a testset", remedy, file=path)
    retrieved = {
        item.id: [place for passage in item.retrieved[:top] for place in passage.places]
        for item in result.items
    }
    corpus = project.corpus
    for doc_id in sorted({place.doc_id for places in retrieved.values() for place in places}):
        today = text_digest(corpus.text(doc_id)) if doc_id in corpus else ""
        if not today.startswith(result.documents.get(doc_id, "unknown")):
            cause = f"corpus/{doc_id} has changed since this was scored"
            raise InputError.of("stale-result", cause, "Run and score the system again.", file=path)
    return propose_alternatives(project, result.testset, result.system, retrieved, progress, dry_run=dry_run)
