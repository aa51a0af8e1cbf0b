"""The judges that score a question's pool of passages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from goldspan.core.chunking.pooling import PooledPassage, word_similarity
from goldspan.core.model.progress import Progress
from goldspan.features.prelabel.rules.grades import PASSAGES_PER_PROMPT, Grades, graded, grading_prompt
from goldspan.features.prelabel.rules.sorting import COLD_START
from goldspan.features.prelabel.settings import PrelabelSettings
from goldspan.services.llm.client import Failure, Llm, Usage
from goldspan.services.llm.opening import open_llm
from goldspan.services.repository.corpus import Corpus
from goldspan.services.repository.project import Project

if TYPE_CHECKING:
    from goldspan.services.search.encoders import Embedder

Pool = list[PooledPassage]
LABEL = "Judging passages"


@dataclass(frozen=True)
class Rater:
    name: str | None
    score: Callable[[Sequence[str], Sequence[Pool], Progress], Sequence[Pool | Failure]]
    """Takes the queries and their pools, and keeps the order of each pool."""
    usage: Usage | None = None


def open_embedder(project: Project, name: str) -> "Embedder":
    from goldspan.services.search.encoders import Embedder

    return Embedder(name, project.root, project.cache("models") / "embeddings.sqlite")


def open_judge(project: Project, settings: PrelabelSettings, embedder: "Embedder | None") -> Rater:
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


def llm_judge(llm: Llm, corpus: Corpus, ceiling: float) -> Rater:
    """Confidential passages are not sent, and stay without a score."""

    def score(queries: Sequence[str], pools: Sequence[Pool], progress: Progress) -> list[Pool | Failure]:
        doc_ids = {passage.place.doc_id for pool in pools for passage in pool}
        secret = set(filter(corpus.is_confidential, doc_ids))
        batches = []
        for number, pool in enumerate(pools):
            sent = [passage for passage in pool if passage.place.doc_id not in secret]
            starts = range(0, len(sent), PASSAGES_PER_PROMPT)
            batches += [(number, sent[start : start + PASSAGES_PER_PROMPT]) for start in starts]
        prompts = [grading_prompt(queries[number], batch) for number, batch in batches]
        failures: dict[int, Failure] = {}
        scored: list[dict[PooledPassage, PooledPassage]] = [{} for _ in pools]
        for (number, batch), reply in zip(batches, llm.ask(prompts, Grades, progress, LABEL), strict=True):
            if isinstance(reply, Failure):
                failures.setdefault(number, reply)
            else:
                scored[number].update(zip(batch, graded(batch, reply, ceiling), strict=True))
        return [failures.get(n) or [scored[n].get(p, p) for p in pool] for n, pool in enumerate(pools)]

    return Rater(llm.model, score, llm.usage)
