"""The strata of a log, and how a sample is shared among them."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from goldspan.core.text.normalize import WORD
from goldspan.core.text.numerals import half_width
from goldspan.core.text.redaction import PLACEHOLDER

FACETS = {
    "length": ("short", "medium", "long"),
    "entities": ("none", "one", "several"),
    "turns": ("single", "multi"),
    "frequency": ("head", "tail"),
}
_HAN_PER_WORD = 1.7
# Keywords, one plain question, and more than that.
_SHORT_WORDS, _MEDIUM_WORDS = 3, 12
_ENTITY = (
    rf"{PLACEHOLDER.pattern}|《[^》]{{1,40}}》|“[^”]{{1,40}}”|\"[^\"]{{1,40}}\""
    r"|(?<![A-Za-z])[A-Za-z]*-?\d[A-Za-z\d.,:/-]*"
    r"|(?:(?<=[a-z,] )|(?<![ -~])(?<!^)|(?=[A-Z]{2}))[A-Z][A-Za-z]+(?: [A-Z][A-Za-z]+)*"
    r"|[二两三四五六七八九十][十百千万]*[元天年月日岁]"
)


@dataclass(frozen=True, order=True, slots=True)
class Stratum:
    """A class of questions: one level of each of the FACETS."""

    length: str
    entities: str
    turns: str
    frequency: str


@dataclass(frozen=True, slots=True)
class Size:
    """A stratum's number of distinct questions, and how often they were asked in all."""

    questions: int
    traffic: int


def length_of(question: str) -> str:
    """Whether the question is `short`, `medium` or `long`, by its words."""
    found = WORD.finditer(question.replace("_", "x"))  # A placeholder such as [PHONE_1] is one word.
    words = sum(1 / _HAN_PER_WORD if word["unspaced"] else 1 for word in found)
    return FACETS["length"][(words > _SHORT_WORDS) + (words > _MEDIUM_WORDS)]


class EntityCounter:
    """Entities by their look: numbers, codes, quoted and capitalised names, and the team's terms."""

    def __init__(self, names: Iterable[str]) -> None:
        own = [re.escape(half_width(name)) for name in sorted(names, key=len, reverse=True)]
        whole = [f"(?i:(?<![a-z](?=[a-z])){name}(?!(?<=[a-z])[a-z]))" for name in own]
        self._pattern = re.compile("|".join([*whole, _ENTITY]))

    def level(self, question: str) -> str:
        """Whether the question names `none`, `one` or `several` entities."""
        return FACETS["entities"][min(len(self._pattern.findall(half_width(question))), 2)]


def head_threshold(traffic_by_count: Mapping[int, int], head_traffic: float) -> int:
    """The fewest repeats that put a question in the head. What was asked once is always tail."""
    left = head_traffic * sum(traffic_by_count.values())
    counts = sorted(traffic_by_count, reverse=True)
    for count in counts:
        left -= traffic_by_count[count]
        if left <= 0:
            # The rarest questions are the tail even where they carry much of the traffic.
            return count + (count == counts[-1])
    return 2


def allocate(sizes: Mapping[Stratum, Size], total: int, tail_share: float) -> Counter[Stratum]:
    """Shares the seats of a sample among the strata.

    Seats are given one by one, so a larger sample holds every smaller one.

    Head and tail get their shares while both have questions left. Within each, every stratum gets a seat
    before any gets two, and then seats follow the square root of traffic, which favours small strata.
    """
    seats: Counter[Stratum] = Counter()
    tail_seats = 0
    for given in range(total):
        open_strata = [stratum for stratum in sorted(sizes) if seats[stratum] < sizes[stratum].questions]
        if not open_strata:
            break
        side = "tail" if tail_seats < tail_share * (given + 1) else "head"
        chosen = min(
            open_strata,
            key=lambda s: (s.frequency != side, seats[s] / math.sqrt(sizes[s].traffic), -sizes[s].traffic),
        )
        seats[chosen] += 1
        tail_seats += chosen.frequency == "tail"
    return seats


def facet_shares(counts: Mapping[Stratum, int]) -> dict[str, dict[str, float]]:
    """For each facet, the share of the counts at each of its levels."""
    total = sum(counts.values()) or 1

    def share(facet: str, level: str) -> float:
        return sum(count for stratum, count in counts.items() if getattr(stratum, facet) == level) / total

    return {facet: {level: share(facet, level) for level in levels} for facet, levels in FACETS.items()}
