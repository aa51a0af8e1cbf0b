"""The results of `logs` and `badcase` as text."""

from collections.abc import Iterator, Mapping

from goldspan.core.text.messages import counted
from goldspan.features.logs.bad_cases import Recorded
from goldspan.features.logs.drift import Drift
from goldspan.features.logs.sample import Sampled
from goldspan.features.logs.survey import RowCounts

Shares = Mapping[str, Mapping[str, float]]
_EXAMPLE_WIDTH = 90


def sampled_text(result: Sampled, testset: str) -> str:
    """The report of `logs`: what was read, how the sample compares with the log, what was added."""
    lines = [
        *_read(result.account, result.questions),
        *_redacted(result.redacted),
        "",
        *_strata(result.log_strata, result.sample_strata, "sample"),
        f"The head is what was asked at least {result.head_from:,} times.",
        "",
        f"Added {counted(len(result.added), 'draft')} to testsets/{testset}/inbox.jsonl"
        + (f"; {result.known:,} of the sample were there already." if result.known else "."),
    ]
    if result.added:
        lines.append("Read them for personal data that was missed before you commit.")
    return "\n".join(lines)


def drift_text(result: Drift) -> str:
    """The report of `logs --drift`: the missing topics, and the strata of log and testset."""
    lines = _read(result.account, result.questions)
    if result.compared < 1:
        lines.append(f"Compared the most asked, which are {result.compared:.0%} of the traffic.")
    items = counted(result.items, "ready item")
    lines += [f"{result.uncovered:.0%} of the traffic resembles none of {items}.", ""]
    no_topics = "No repeated topic is missing from the testset."
    lines.append("Topics that the testset lacks:" if result.topics else no_topics)
    for topic in result.topics:
        sizes = f"{counted(topic.questions, 'question')}, {counted(topic.items, 'item')}"
        lines.append(f"  {topic.name}: {topic.share:.1%} of traffic, {sizes}")
        lines += (f"      {' '.join(example.split())[:_EXAMPLE_WIDTH]}" for example in topic.examples)
    return "\n".join([*lines, "", *_strata(result.log_strata, result.testset_strata, "testset")])


def recorded_text(result: Recorded, testset: str) -> str:
    """The report of `badcase`: what was read, added and updated."""
    added = result.added[0] if len(result.added) == 1 else counted(len(result.added), "regression item")
    lines = [f"Read {counted(result.account.rows, 'case')}.", *_left_out(result.account)]
    lines += [*_redacted(result.redacted), f"Added {added} to testsets/{testset}/inbox.jsonl."]
    if result.updated:
        lines.append(f"Recorded with items that have the question: {', '.join(result.updated)}")
    if result.unanchored:
        lines.append(f"A quote appears nowhere, or in several places, for: {', '.join(result.unanchored)}")
    if result.drafts:
        drafts = counted(len(result.drafts), "draft")
        lines.append(f"{drafts} to check: each needs its right answer and evidence before it is ready.")
    return "\n".join(lines)


def _read(account: RowCounts, questions: int) -> list[str]:
    first = f"Read {counted(account.rows, 'row')}: {counted(questions, 'distinct question')}."
    return [first, *_left_out(account)]


def _left_out(account: RowCounts) -> Iterator[str]:
    if account.unread_times:
        turns = counted(account.unread_times, "turn")
        yield f"Kept the file's order for {turns}, whose time is in doubt. Write dates year first."
    for reason, count in account.left_out.items():
        lines = account.first_lines.get(reason, [])
        more = ", ..." if count > len(lines) else ""
        place = f" (line{'s' * (count > 1)} {', '.join(map(str, lines))}{more})" if lines else ""
        yield f"Left out {count:,}: {reason}{place}"


def _redacted(counts: Mapping[str, int]) -> list[str]:
    return [f"Redacted: {', '.join(f'{kind} {count:,}' for kind, count in counts.items())}"] if counts else []


def _strata(log: Shares, other: Shares, title: str) -> Iterator[str]:
    yield f"{'':20}{'log':>6}{title:>9}"
    for facet, levels in other.items():
        for number, (level, share) in enumerate(levels.items()):
            yield f"{'' if number else facet:11}{level:9}{log[facet][level]:6.0%}{share:9.0%}"
