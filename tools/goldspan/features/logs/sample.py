"""`logs`: a redacted, stratified sample of a query log, as drafts in the inbox."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace

from goldspan.core.model.item import Item, Turn
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.text.redaction import Redactor
from goldspan.features.logs.query_logs import LogFile, LogRow
from goldspan.features.logs.rules.exchanges import (
    HISTORY_TURNS,
    Exchange,
    draft,
    identity,
    redacted,
    shared_groups,
)
from goldspan.features.logs.rules.strata import allocate, facet_shares
from goldspan.features.logs.settings import LogsSettings
from goldspan.features.logs.survey import RowCounts, fetch_rows, redactor_of, surveyed
from goldspan.features.logs.tally import CountedQuestion, QuestionCounts
from goldspan.services.repository.project import Project
from goldspan.services.testset.files import load_testset
from goldspan.services.testset.inbox import add_items


@dataclass(frozen=True)
class Sampled:
    """What `logs` read and added, and how the sample compares with the log."""

    account: RowCounts
    questions: int
    """Distinct ones, once repeats are folded."""
    head_from: int
    """The fewest repeats that put a question in the head."""
    added: list[str]
    known: int
    """Sampled, and in the testset already."""
    redacted: dict[str, int]
    log_strata: dict[str, dict[str, float]]
    """Shares of traffic, which is what a uniform sample would have."""
    sample_strata: dict[str, dict[str, float]]


def sample_log(
    project: Project, testset: str, log: LogFile, size: int, progress: Progress = no_progress
) -> Sampled:
    """Adds a sample of the log's questions to the inbox, as redacted drafts.

    The sample depends on the log and the settings alone, so a second run adds nothing.
    """
    existing = [entry.item for entry in load_testset(project, testset, create=True)]
    redactor = redactor_of(project)
    with surveyed(project, log, progress) as (tally, account):
        seats = allocate(tally.sizes, size, project.settings(LogsSettings).tail_share)
        chosen = sorted(q for stratum, number in seats.items() for q in tally.draw(stratum, number))
        earlier = {q.first: tally.rows_before(q.first, HISTORY_TURNS) for q in chosen}
        rows = fetch_rows(log, {*earlier, *(number for numbers in earlier.values() for number in numbers)})
        threads = _threads(tally, chosen, rows)

    [file] = redactor.redact([log.path.name], names=False)
    known = set(map(identity, existing))
    fresh = []
    for question, own, group in zip(chosen, threads, shared_groups(threads, existing), strict=True):
        row = rows[question.first]
        before = [rows[number].exchange for number in earlier[question.first]]
        exchange = _in_context(row.exchange, before, redactor)
        if (key := identity(exchange)) in known or (key[0], "") in known:
            continue
        source = {"file": file, "line": row.line, "count": question.traffic}
        provenance = source | {"stratum": asdict(question.stratum)} | ({"threads": own} if own else {})
        tags = [question.stratum.frequency]
        fresh.append(draft(exchange, data_source="log", group=group, tags=tags, provenance=provenance))
    added = add_items(project, testset, _merge_repeats(fresh)).added
    return Sampled(
        account=account,
        questions=tally.distinct,
        head_from=tally.head,
        added=added,
        known=len(chosen) - len(added),
        redacted=redactor.replaced,
        log_strata=facet_shares(tally.traffic),
        sample_strata=facet_shares(seats),
    )


def _threads(
    tally: QuestionCounts, chosen: Sequence[CountedQuestion], rows: Mapping[int, LogRow]
) -> list[list[str]]:
    """For each question, the sampled conversations that hold it.

    Other conversations are passed over: through them, common questions would join all in one group.
    """
    found: dict[tuple[int, int], set[str]] = {(q.wording, q.context): set() for q in chosen}
    for key, thread in tally.asked_in({name for q in chosen for name in rows[q.first].exchange.threads}):
        if key in found:
            found[key].add(thread)
    return [sorted(names) for names in found.values()]


def _in_context(exchange: Exchange, earlier: Sequence[Exchange], redactor: Redactor) -> Exchange:
    turns = [
        turn
        for past in earlier
        for turn in (Turn(role="user", content=past.question), Turn(role="assistant", content=past.answer))
        if turn.content
    ]
    # A greeting from the assistant does not make the first question a follow-up.
    history = exchange.history or (tuple(turns) if any(past.question for past in earlier) else ())
    return redacted(replace(exchange, answer="", history=history), redactor)[0]


def _merge_repeats(items: Sequence[Item]) -> list[Item]:
    """Questions that differed only in a name are one, once that is redacted."""
    counts: Counter[str] = Counter()
    first: dict[str, Item] = {}
    for item in items:
        counts[item.id] += int(str(item.provenance["count"]))
        first.setdefault(item.id, item)
    return [item.but(provenance=item.provenance | {"count": counts[item.id]}) for item in first.values()]
