"""`logs --drift`: what users ask that the testset does not."""

from collections import Counter
from dataclasses import dataclass

from goldspan.core.model.item import Item
from goldspan.core.model.progress import Progress, no_progress
from goldspan.features.logs.query_logs import LogFile
from goldspan.features.logs.rules.strata import EntityCounter, Stratum, facet_shares, length_of
from goldspan.features.logs.rules.topics import Topic, missing_topics
from goldspan.features.logs.settings import LogsSettings
from goldspan.features.logs.survey import RowCounts, fetch, redactor_of, surveyed
from goldspan.services.repository.project import Project
from goldspan.services.testset.files import load_testset

QUESTIONS_COMPARED = 20_000
_TOPICS = 15


@dataclass(frozen=True)
class Drift:
    account: RowCounts
    questions: int
    compared: float
    """The share of traffic that was compared: that of the most asked questions."""
    items: int
    """Ready items. A draft tests nothing yet."""
    uncovered: float
    """The share of the compared traffic that no item resembles."""
    topics: list[Topic]
    log_strata: dict[str, dict[str, float]]
    testset_strata: dict[str, dict[str, float]]


def log_drift(project: Project, testset: str, log: LogFile, progress: Progress = no_progress) -> Drift:
    items = [entry.item for entry in load_testset(project, testset) if entry.item.status == "ready"]
    redactor = redactor_of(project)
    with surveyed(project, log, progress) as (tally, account):
        sizes = tally.sizes()
        counts = {question.first: question.traffic for question in tally.most_asked(QUESTIONS_COMPARED)}
    asked: Counter[str] = Counter()
    for done, (number, row) in enumerate(fetch(log, counts).items()):
        progress("Redacting", done, len(counts))
        asked[redactor.redact([row.exchange.question])[0]] += counts[number]
    topics, uncovered = missing_topics(asked, [item.question for item in items], _TOPICS)

    entities = EntityCounter(project.settings(LogsSettings).entities)
    testset_strata = facet_shares(Counter(_stratum(item, entities) for item in items))
    del testset_strata["frequency"]  # An item is not asked more or less often.
    traffic = {stratum: size.traffic for stratum, size in sizes.items()}
    return Drift(
        account=account,
        questions=sum(size.questions for size in sizes.values()),
        compared=asked.total() / sum(traffic.values()),
        items=len(items),
        uncovered=uncovered,
        topics=topics,
        log_strata=facet_shares(traffic),
        testset_strata=testset_strata,
    )


def _stratum(item: Item, entities: EntityCounter) -> Stratum:
    turns = "multi" if item.history else "single"
    return Stratum(length_of(item.question), entities.level(item.question), turns, "")
