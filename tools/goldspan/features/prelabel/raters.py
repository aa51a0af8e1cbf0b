"""The judges that score a question's pool of passages."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from goldspan.core.chunking.pooling import word_similarity
from goldspan.core.model.progress import Progress
from goldspan.features.prelabel.rules.sorting import COLD_START
from goldspan.features.prelabel.settings import PrelabelSettings
from goldspan.services.llm.opening import open_llm
from goldspan.services.repository.project import Project
from goldspan.services.search.grading import LABEL, Pool, Rater, llm_judge

if TYPE_CHECKING:
    from goldspan.services.search.encoders import Embedder


def open_embedder(project: Project, name: str) -> "Embedder":
    """Loads an embedding model, with its cache."""
    from goldspan.services.search.encoders import Embedder

    return Embedder(name, project.root, project.cache("models") / "embeddings.sqlite")


def open_judge(project: Project, settings: PrelabelSettings, embedder: "Embedder | None") -> Rater:
    """Sets up the judge that the settings name."""
    if settings.judge == "llm":
        return llm_judge(open_llm(project), project.corpus, settings.threshold)
    if settings.judge == "cross_encoder":
        from goldspan.services.search.encoders import CrossEncoder

        model = CrossEncoder(settings.cross_encoder, project.root, project.cache("models") / "scores.sqlite")
        return _pairwise(model.name, model.scores)
    if settings.judge == "none":
        return Rater(None, lambda queries, pools, progress: pools)
    if embedder is None:
        return _pairwise(f"{COLD_START}:words", word_similarity)

    def cosines(query: str, texts: Sequence[str]) -> list[float]:
        return [float(c) for c in (embedder.passages(texts) @ embedder.questions([query])[0]).clip(0, 1)]

    return _pairwise(f"{COLD_START}:{embedder.name}", cosines)


def _pairwise(name: str, scores: Callable[[str, Sequence[str]], list[float]]) -> Rater:
    def score(queries: Sequence[str], pools: Sequence[Pool], progress: Progress) -> list[Pool]:
        judged = []
        for query, pool in zip(queries, pools, strict=True):
            given = scores(query, [passage.titled for passage in pool]) if pool else []
            judged.append([replace(passage, score=s) for passage, s in zip(pool, given, strict=True)])
            progress(LABEL, len(judged), len(pools))
        return judged

    return Rater(name, score)
