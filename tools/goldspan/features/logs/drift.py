"""`logs --drift`: what users ask that the testset does not."""

from collections import Counter
from dataclasses import dataclass

from goldspan.core.model.item import Item
from goldspan.core.model.progress import Progress, no_progress
from goldspan.features.logs.query_logs import LogFile
from goldspan.features.logs.rules.strata import EntityCounter, Stratum, facet_shares, length_of
from goldspan.features.logs.rules.topics import Topic, missing_topics
from goldspan.features.logs.settings import LogsSettings
from goldspan.features.logs.survey import RowCounts, fetch_rows, redactor_of, surveyed
from goldspan.services.repository.project import Project
from goldspan.services.testset.files import load_testset

QUESTIONS_COMPARED = 20_000
_TOPICS = 15


@dataclass(frozen=True)
class Drift:
    """How a log's traffic differs from the testset, by topic and by stratum."""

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
    """Compares the log's most asked questions with the testset's ready items. Writes nothing."""
    items = [entry.item for entry in load_testset(project, testset) if entry.item.status == "ready"]
    redactor = redactor_of(project)
    with surveyed(project, log, progress) as (tally, account):
        counts = {question.first: question.traffic for question in tally.most_asked(QUESTIONS_COMPARED)}
    asked: Counter[str] = Counter()
    for done, (number, row) in enumerate(fetch_rows(log, counts).items()):
        progress("Redacting", done, len(counts))
        asked[redactor.redact([row.exchange.question])[0]] += counts[number]
    topics, uncovered = missing_topics(asked, [item.question for item in items], _TOPICS)

    entities = EntityCounter(project.settings(LogsSettings).entities)
    testset_strata = facet_shares(Counter(_stratum(item, entities) for item in items))
    del testset_strata["frequency"]  # An item is not asked more or less often.
    return Drift(
        account=account,
        questions=tally.distinct,
        compared=asked.total() / sum(tally.traffic.values()),
        items=len(items),
        uncovered=uncovered,
        topics=topics,
        log_strata=facet_shares(tally.traffic),
        testset_strata=testset_strata,
    )


def _stratum(item: Item, entities: EntityCounter) -> Stratum:
    turns = "multi" if item.history else "single"
    return Stratum(length_of(item.question), entities.level(item.question), turns, "")
