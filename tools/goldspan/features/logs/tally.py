"""Exact counts of a log's questions, in a temporary SQLite file so that memory stays bounded.

The file holds hashes and row numbers, never text, and SQLite deletes it.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from goldspan.core.model.errors import InputError
from goldspan.features.logs.rules.strata import Size, Stratum, head_threshold


class Mark(NamedTuple):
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
    first: int
    """The number of the row that stands for it."""
    traffic: int
    stratum: Stratum
    wording: int
    context: int


# A follow-up is told apart by the question before it, unless it also opens a conversation somewhere,
# which shows that it stands alone, or has no topic ("thanks").
_FOLD = """
    CREATE INDEX by_thread ON marks (coalesce(conversation, ticket), position, number)
        WHERE coalesce(conversation, ticket) NOT NULL;
    UPDATE marks SET before = earlier.wording FROM (
        SELECT number, lag(wording) OVER (
            PARTITION BY coalesce(conversation, ticket) ORDER BY position, number) AS wording
        FROM marks WHERE coalesce(conversation, ticket) NOT NULL AND wording NOT NULL) AS earlier
    WHERE marks.number = earlier.number AND before IS NULL AND earlier.wording NOT NULL;
    ALTER TABLE marks ADD context INTEGER DEFAULT 0;
    UPDATE marks SET context = before WHERE before NOT NULL AND has_topic
        AND wording NOT IN (SELECT wording FROM marks WHERE before IS NULL AND wording NOT NULL);
    CREATE TABLE questions AS
        SELECT number AS first, sum(repeats) AS traffic, length, entities,
            iif(before IS NULL, 'single', 'multi') AS turns, wording, context,
            (wording | context) - (wording & context) AS lot,
            min(number + ((before NOT NULL) << 60)) -- chooses the row that the bare columns come from
        FROM marks WHERE wording NOT NULL GROUP BY wording, context;
    CREATE INDEX by_stratum ON questions (length, entities, turns);
"""
_FREQUENCY = "iif(traffic >= :head, 'head', 'tail')"
_QUESTIONS = f"SELECT first, traffic, wording, context, length, entities, turns, {_FREQUENCY} FROM questions"


class QuestionCounts:
    def __init__(self, database: sqlite3.Connection, marks: Iterable[Mark], head_traffic: float) -> None:
        self._sql = database.execute
        self._sql(f"CREATE TABLE marks (number INTEGER PRIMARY KEY, {', '.join(Mark._fields[1:])})")
        database.executemany(f"INSERT INTO marks VALUES ({', '.join('?' * len(Mark._fields))})", marks)
        database.executescript(_FOLD)
        by_count = dict(self._sql("SELECT traffic, sum(traffic) FROM questions GROUP BY traffic"))
        self.head = head_threshold(by_count, head_traffic)

    def sizes(self) -> dict[Stratum, Size]:
        query = f"SELECT count(*), sum(traffic), length, entities, turns, {_FREQUENCY} FROM questions"
        rows = self._sql(f"{query} GROUP BY 3, 4, 5, 6", {"head": self.head})
        return {Stratum(*row[2:]): Size(*row[:2]) for row in rows}

    def draw(self, stratum: Stratum, number: int) -> list[CountedQuestion]:
        """The most asked of a head stratum; of a tail stratum, those that their hashes choose."""
        order = "traffic DESC, lot" if stratum.frequency == "head" else "lot"
        where = f"length = :length AND entities = :entities AND turns = :turns AND {_FREQUENCY} = :frequency"
        values = {facet: getattr(stratum, facet) for facet in Stratum.__slots__}
        return self._questions(f"WHERE {where} ORDER BY {order}", number, values)

    def most_asked(self, number: int) -> list[CountedQuestion]:
        return self._questions("ORDER BY traffic DESC, lot", number, {})

    def rows_before(self, number: int, most: int) -> list[int]:
        """The rows that come before this one in its conversation, oldest first."""
        own = "SELECT coalesce(conversation, ticket), position FROM marks WHERE number = ?"
        thread, position = self._sql(own, [number]).fetchone()
        earlier = "position IS NULL AND number < :number"
        if position is not None:
            earlier = "position IS NULL OR (position, number) < (:position, :number)"
        rows = self._sql(
            f"SELECT number FROM marks WHERE coalesce(conversation, ticket) = :thread AND ({earlier})"
            " ORDER BY position DESC, number DESC LIMIT :most",
            {"thread": thread, "position": position, "number": number, "most": most},
        )
        return [found for (found,) in rows][::-1]

    def asked_in(self, threads: set[str]) -> Iterator[tuple[tuple[int, int], str]]:
        """The wording and context of each question in these conversations and tickets, with the thread."""
        query = "SELECT wording, context, conversation, ticket FROM marks WHERE wording NOT NULL"
        for wording, context, *own in self._sql(query) if threads else ():
            yield from (((wording, context), thread) for thread in own if thread in threads)

    def _questions(self, clauses: str, number: int, values: dict[str, str]) -> list[CountedQuestion]:
        rows = self._sql(f"{_QUESTIONS} {clauses} LIMIT :most", {"head": self.head, "most": number, **values})
        return [CountedQuestion(row[0], row[1], Stratum(*row[4:]), row[2], row[3]) for row in rows]


@contextmanager
def tallied(marks: Iterable[Mark], head_traffic: float) -> Iterator[QuestionCounts]:
    with closing(sqlite3.connect("")) as database:
        try:
            database.execute("PRAGMA temp_store = FILE")
            yield QuestionCounts(database, marks, head_traffic)
        except sqlite3.OperationalError as error:
            remedy = "Make room in the temporary folder, or name another in TMPDIR."
            raise InputError.of("system", f"cannot count the log's questions: {error}", remedy) from None
