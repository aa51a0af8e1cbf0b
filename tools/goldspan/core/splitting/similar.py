"""Finding the questions that resemble one, with no model and in constant time for each."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from rapidfuzz.distance import OSA

from goldspan.core.splitting.wording import Wording, read_wording

NEAR_EQUAL = 0.8
"""The cosine from which two questions count as one."""
# As if so many unrelated questions were there too, so that a small set's word counts mislead less.
_PRIOR_QUESTIONS = 50
# A look-up reads this many index entries, rarest features first, and scores the best few exactly.
_ENTRIES_READ = 200
_SCORED = 10
# A mistyped word shares no feature with the right one, so less is asked of the rest.
_WITH_A_TYPO = 0.55
_SHORTEST_WITH_A_TYPO = 20


class Match(NamedTuple):
    """A question that resembles the one that was looked up."""

    id: str
    score: float
    """The cosine, from 0 to 1."""
    near_equal: bool


class Vocabulary:
    """How rare each feature is in a set of questions. Words that a template repeats weigh little."""

    def __init__(self, questions: Iterable[str]) -> None:
        self._read = {question: read_wording(question) for question in questions}
        distinct = {wording.key: wording for wording in self._read.values()}.values()
        counts = Counter(chain.from_iterable(wording.features for wording in distinct))
        total = len(distinct) + _PRIOR_QUESTIONS
        self.unseen = math.log(total / 2)
        self.rarity = {feature: math.log(total / (count + 1)) for feature, count in counts.items()}
        self._vectors: dict[str, _Vector] = {}

    def vector(self, question: str) -> "_Vector":
        """The question's features, weighted by their rarity."""
        if question not in self._read:
            return _Vector(read_wording(question), self)
        if question not in self._vectors:
            self._vectors[question] = _Vector(self._read[question], self)
        return self._vectors[question]

    def similarity(self, one: str, other: str) -> float:
        """The cosine of two questions, from 0 to 1."""
        return self.vector(one).cosine(self.vector(other))


class _Vector:
    def __init__(self, wording: Wording, vocabulary: Vocabulary) -> None:
        self.wording = wording
        self._vocabulary = vocabulary

    @cached_property
    def weights(self) -> dict[str, float]:
        rarity, unseen = self._vocabulary.rarity.get, self._vocabulary.unseen
        return {name: weight * rarity(name, unseen) for name, weight in self.wording.features.items()}

    @cached_property
    def length(self) -> float:
        return math.hypot(*self.weights.values()) or 1

    def cosine(self, other: "_Vector") -> float:
        own, others = self.weights, other.weights
        shared = sum([weight * others[name] for name, weight in own.items() if name in others])
        # Rounded, so that the last bits of a sum never decide a split.
        return round(shared / self.length / other.length, 6)


class QuestionIndex:
    """An index of (id, question) pairs, in which to look up similar questions and duplicates."""

    def __init__(self, questions: Iterable[tuple[str, str]], vocabulary: Vocabulary | None = None) -> None:
        questions = list(questions)
        self._vocabulary = vocabulary or Vocabulary(question for _, question in questions)
        self._ids: dict[str, list[str]] = {}
        self._vectors: list[_Vector] = []
        self._questions_with: defaultdict[str, list[int]] = defaultdict(list)
        for item_id, question in questions:
            self.add(item_id, question)

    def add(self, item_id: str, question: str) -> None:
        """Puts one more question in the index."""
        vector = self._vocabulary.vector(question)
        if vector.wording.key not in self._ids:
            number = len(self._vectors)
            for feature in vector.wording.features:
                self._questions_with[feature].append(number)
            self._vectors.append(vector)
        self._ids.setdefault(vector.wording.key, []).append(item_id)

    def near_equal(self, question: str) -> list[str]:
        """The ids of the questions that are this one in all but a few words, closest first."""
        return [match.id for match in self.similar(question) if match.near_equal]

    def similar(self, question: str) -> list[Match]:
        """The closest few, best first. Of many equal questions, only the first few are named."""
        asked = self._vocabulary.vector(question)
        found = [Match(name, 1, True) for name in self._ids.get(asked.wording.key, ())[:_SCORED]]
        for other in self._candidates(asked):
            if other.wording.key != asked.wording.key and (score := asked.cosine(other)):
                same = _near_equal(asked.wording, other.wording, score)
                found += [Match(name, score, same) for name in self._ids[other.wording.key][:_SCORED]]
        return sorted(found, key=lambda match: -match.score)

    def _candidates(self, asked: _Vector) -> list[_Vector]:
        votes: list[int] = []
        index = self._questions_with
        for numbers in sorted((index[name] for name in asked.weights if name in index), key=len):
            if len(votes) + len(numbers) > _ENTRIES_READ and len(votes) > _SCORED:
                break
            votes += numbers[:_ENTRIES_READ]
        return [self._vectors[number] for number, _ in Counter(votes).most_common(_SCORED + 1)]


def _near_equal(one: Wording, other: Wording, score: float) -> bool:
    # "Form 12" and "form 13" are different questions, however long the rest is.
    if score < _WITH_A_TYPO or (one.numbers - other.numbers and other.numbers - one.numbers):
        return False
    spelled = len(one.key) >= _SHORTEST_WITH_A_TYPO and one.key.isascii()
    return score >= NEAR_EQUAL or (spelled and OSA.distance(one.key, other.key, score_cutoff=1) <= 1)
