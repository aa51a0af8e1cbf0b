"""Exact counts of a log's questions, in a temporary SQLite file so that memory stays bounded.

The file holds hashes and row numbers, never text, and SQLite deletes it.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from goldspan.core.model.errors import InputError
from goldspan.features.logs.rules.strata import Size, Stratum, head_threshold


class KeptRow(NamedTuple):
    """What is kept of a row."""

    number: int
    conversation: str | None
    ticket: str | None
    position: float | None
    wording: int | None = None
    """None for a reply."""
    before: int | None = None
    """The wording of the question before, where the row carries its own history."""
    has_topic: bool = False
    length: str = ""
    entities: str = ""
    repeats: int = 0


class CountedQuestion(NamedTuple):
    """A distinct question of the log, and how often it was asked."""

    first: int
    """The number of the row that stands for it."""
    traffic: int
    stratum: Stratum
    wording: int
    context: int


# A follow-up is told apart by the question before it, unless it also opens a conversation somewhere,
# which shows that it stands alone, or has no topic ("thanks").
_FOLD = """
    CREATE INDEX by_thread ON kept (coalesce(conversation, ticket), position, number)
        WHERE coalesce(conversation, ticket) NOT NULL;
    UPDATE kept SET before = earlier.wording FROM (
        SELECT number, lag(wording) OVER (
            PARTITION BY coalesce(conversation, ticket) ORDER BY position, number) AS wording
        FROM kept WHERE coalesce(conversation, ticket) NOT NULL AND wording NOT NULL) AS earlier
    WHERE kept.number = earlier.number AND before IS NULL AND earlier.wording NOT NULL;
    ALTER TABLE kept ADD context INTEGER DEFAULT 0;
    UPDATE kept SET context = before WHERE before NOT NULL AND has_topic
        AND wording NOT IN (SELECT wording FROM kept WHERE before IS NULL AND wording NOT NULL);
    CREATE TABLE questions AS
        SELECT number AS first, sum(repeats) AS traffic, length, entities,
            iif(before IS NULL, 'single', 'multi') AS turns, wording, context,
            (wording | context) - (wording & context) AS lot,
            min(number + ((before NOT NULL) << 60)) -- chooses the row that the bare columns come from
        FROM kept WHERE wording NOT NULL GROUP BY wording, context;
    CREATE INDEX by_stratum ON questions (length, entities, turns);
"""
_FREQUENCY = "iif(traffic >= :head, 'head', 'tail')"
_QUESTIONS = f"SELECT first, traffic, wording, context, length, entities, turns, {_FREQUENCY} FROM questions"


class QuestionCounts:
    """A log's distinct questions. `sizes` and `traffic` are by stratum; `distinct` counts them all."""

    def __init__(self, database: sqlite3.Connection, kept: Iterable[KeptRow], head_traffic: float) -> None:
        self._sql = database.execute
        self._sql(f"CREATE TABLE kept (number INTEGER PRIMARY KEY, {', '.join(KeptRow._fields[1:])})")
        database.executemany(f"INSERT INTO kept VALUES ({', '.join('?' * len(KeptRow._fields))})", kept)
        database.executescript(_FOLD)
        by_count = dict(self._sql("SELECT traffic, sum(traffic) FROM questions GROUP BY traffic"))
        self.head = head_threshold(by_count, head_traffic)
        query = f"SELECT count(*), sum(traffic), length, entities, turns, {_FREQUENCY} FROM questions"
        rows = self._sql(f"{query} GROUP BY 3, 4, 5, 6", {"head": self.head})
        self.sizes = {Stratum(*row[2:]): Size(*row[:2]) for row in rows}
        self.distinct = sum(size.questions for size in self.sizes.values())
        self.traffic = {stratum: size.traffic for stratum, size in self.sizes.items()}

    def draw(self, stratum: Stratum, number: int) -> list[CountedQuestion]:
        """Takes `number` questions of a stratum.

        The most asked of a head stratum; of a tail stratum, those that their hashes choose.
        """
        order = "traffic DESC, lot" if stratum.frequency == "head" else "lot"
        where = f"length = :length AND entities = :entities AND turns = :turns AND {_FREQUENCY} = :frequency"
        values = {facet: getattr(stratum, facet) for facet in Stratum.__slots__}
        return self._questions(f"WHERE {where} ORDER BY {order}", number, values)

    def most_asked(self, number: int) -> list[CountedQuestion]:
        """The `number` questions with the most traffic, most asked first."""
        return self._questions("ORDER BY traffic DESC, lot", number, {})

    def rows_before(self, number: int, most: int) -> list[int]:
        """The rows that come before this one in its conversation, oldest first."""
        own = "SELECT coalesce(conversation, ticket), position FROM kept WHERE number = ?"
        thread, position = self._sql(own, [number]).fetchone()
        earlier = "position IS NULL AND number < :number"
        if position is not None:
            earlier = "position IS NULL OR (position, number) < (:position, :number)"
        rows = self._sql(
            f"SELECT number FROM kept WHERE coalesce(conversation, ticket) = :thread AND ({earlier})"
            " ORDER BY position DESC, number DESC LIMIT :most",
            {"thread": thread, "position": position, "number": number, "most": most},
        )
        return [found for (found,) in rows][::-1]

    def asked_in(self, threads: set[str]) -> Iterator[tuple[tuple[int, int], str]]:
        """The wording and context of each question in these conversations and tickets, with the thread."""
        query = "SELECT wording, context, conversation, ticket FROM kept WHERE wording NOT NULL"
        for wording, context, *own in self._sql(query) if threads else ():
            yield from (((wording, context), thread) for thread in own if thread in threads)

    def _questions(self, clauses: str, number: int, values: dict[str, str]) -> list[CountedQuestion]:
        rows = self._sql(f"{_QUESTIONS} {clauses} LIMIT :most", {"head": self.head, "most": number, **values})
        return [CountedQuestion(row[0], row[1], Stratum(*row[4:]), row[2], row[3]) for row in rows]


@contextmanager
def tallied(kept: Iterable[KeptRow], head_traffic: float) -> Iterator[QuestionCounts]:
    """Counts the rows' questions in a temporary database, which lasts as long as the context."""
    with closing(sqlite3.connect("")) as database:
        try:
            database.execute("PRAGMA temp_store = FILE")
            yield QuestionCounts(database, kept, head_traffic)
        except sqlite3.OperationalError as error:
            remedy = "Make room in the temporary folder, or name another in TMPDIR."
            raise InputError.of("system", f"cannot count the log's questions: {error}", remedy) from None
