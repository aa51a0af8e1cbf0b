"""The score stage: the built-in BM25 on every testset's dev split."""

import json
from dataclasses import dataclass
from pathlib import Path

from goldspan.core.model.errors import InputError
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.run import Reply, Run
from goldspan.features.evaluate import bm25
from goldspan.features.evaluate.cases import ScoringSet, ready_entries
from goldspan.features.evaluate.render.stage import stage_text
from goldspan.features.evaluate.results import STAGE_RESULTS, save_result
from goldspan.features.evaluate.rules.result import Result
from goldspan.features.evaluate.run import bm25_replies
from goldspan.features.evaluate.score import score_run, scoring_settings
from goldspan.services.manifest.parquet import Manifest
from goldspan.services.repository.corpus import Corpus
from goldspan.services.repository.document_facts import of_each_document
from goldspan.services.repository.files import write_atomically
from goldspan.services.repository.project import Project
from goldspan.services.testset.files import load_testsets


@dataclass(frozen=True)
class DevScores:
    """The result of each testset's dev split."""

    testsets: dict[str, Result]

    def __str__(self) -> str:
        # `run_stage`, which teams' stage scripts call, prints a result through `str`.
        return stage_text(self.testsets)


def score_dev(root: Path | str = ".", progress: Progress = no_progress) -> DevScores:
    """Writes `scores/<name>.json` and `metrics/score.json` under `manifests/`. No gate makes it fail."""
    project = Project.open(root)
    manifest = Manifest(project.tree.locate("manifests"))
    testsets, results = load_testsets(project), {}
    wanted = any(ready_entries(testset, "dev") for testset in testsets)
    if wanted and of_each_document(project, "texts", Corpus.text_digest, progress) != manifest.text_digests:
        cause = "has changed since the manifest was built"
        raise InputError.of("stale-manifest", cause, "Run `goldspan repro`.", file="corpus")
    for testset in testsets:
        results[testset.name] = score_bm25(ScoringSet(project, manifest, testset, "dev", progress))
        save_result(project.tree.locate(f"{STAGE_RESULTS}/{testset.name}.json"), results[testset.name])
    metrics = json.dumps({name: _metrics(result) for name, result in results.items()}, indent=2)
    write_atomically(project.tree.locate("manifests/metrics/score.json"), metrics + "\n")
    return DevScores(results)


def score_bm25(scoring_set: ScoringSet) -> Result:
    """Scores the built-in search on a split, with no judges."""
    replies = bm25_replies(scoring_set, [scoring_set.item(item_id) for item_id in scoring_set.gold])
    # With times in it, the stage's output would differ on every run.
    untimed = {item_id: Reply(id=item_id, retrieved=reply.retrieved) for item_id, reply in replies.items()}
    settings = scoring_settings(scoring_set.project).by_rules_alone
    return score_run(scoring_set, Run(bm25.NAME, bm25.NAME, untimed, {}), settings)


def _metrics(result: Result) -> dict[str, float]:
    names = (name for name in result.metrics if name.endswith(f"@{result.k}") or name in ("mrr", "map"))
    means = {name: round(result.metrics[name].mean, 4) for name in names}
    return {"items": len(result.items), "stale": len(result.stale), **means}
