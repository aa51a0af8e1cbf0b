"""Topics that users ask about and a testset lacks, found from shared words with no model."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from goldspan.core.text.keywords import FILLER_WORDS, keywords, stem, without_filler
from goldspan.core.text.normalize import HAN, WORD, has_han

_WORD_OR_MARK = re.compile(rf"{WORD.pattern}|\S")
# One item must hold this much of a question's words, by weight, to stand for it.
_COVERING_WEIGHT = 0.6
# A word names a gap when the log uses it this many times as often as the testset does.
_SHORTFALL = 4
# A neighbour joins a topic's name when this share of the topic's questions have it there.
_NAME_SHARE = 0.7
_LONGEST_NAME = 8
_EXAMPLES = 3
# A word is a slip for one that is this many times as common, if it differs in one letter of every five.
_SLIP_ODDS, _LETTERS_PER_SLIP = 10, 5
_COMMON_WORDS = 200


@dataclass(frozen=True)
class Topic:
    """A subject that users ask about far more often than the testset does."""

    name: str
    traffic: int
    share: float
    """Of all the traffic compared."""
    questions: int
    items: int
    """Items of the testset that use the word."""
    examples: list[str]


def missing_topics(asked: Mapping[str, int], tested: Sequence[str], limit: int) -> tuple[list[Topic], float]:
    """The largest gaps, and the share of traffic that no item resembles. `asked` maps questions to counts."""
    words = {question: found for question in asked if (found := keywords(question))}
    tested_words = [keywords(question) for question in tested]
    meant = _corrections(words, asked, keep=frozenset().union(*tested_words))
    words = {q: frozenset(meant.get(word, word) for word in found) for q, found in words.items()}
    items_with: dict[str, list[int]] = defaultdict(list)
    for number, found in enumerate(tested_words):
        for word in found:
            items_with[word].append(number)
    spread = Counter(word for found in words.values() for word in found)
    weights = {word: math.log(1 + len(words) / count) for word, count in spread.items()}
    uncovered = [q for q, found in words.items() if not _covered(found, weights, items_with, tested_words)]

    total = sum(asked.values()) or 1
    questions_with: dict[str, list[str]] = defaultdict(list)
    for question in uncovered:
        for word in words[question]:
            questions_with[word].append(question)
    topics: list[Topic] = []
    for word, questions, traffic in _largest_first(questions_with, asked, items_with, len(tested) / total):
        if len(topics) == limit:
            break
        examples = sorted(questions, key=lambda question: (-asked[question], question))[:_EXAMPLES]
        name = _name(word, questions)
        topics.append(Topic(name, traffic, traffic / total, len(questions), len(items_with[word]), examples))
    return topics, sum(asked[question] for question in uncovered) / total


def _corrections(
    words: Mapping[str, frozenset[str]], asked: Mapping[str, int], keep: frozenset[str]
) -> dict[str, str]:
    """From misspellings to the words meant, lest each be named as a topic of its own."""
    traffic: Counter[str] = Counter()
    for question, found in words.items():
        traffic.update(dict.fromkeys(sorted(found), asked[question]))
    common = [word for word, _ in traffic.most_common(_COMMON_WORDS)]
    meant: dict[str, str] = {}
    for word, _ in traffic.most_common():
        if word not in keep and word.isalpha() and (slips := (len(word) - 1) // _LETTERS_PER_SLIP):
            likelier = [other for other in common if traffic[other] >= _SLIP_ODDS * traffic[word]]
            if nearest := extractOne(word, likelier, scorer=OSA.distance, score_cutoff=slips):
                meant[word] = meant.get(nearest[0], nearest[0])
    return meant


def _covered(
    words: frozenset[str],
    weights: Mapping[str, float],
    items_with: Mapping[str, list[int]],
    tested_words: Sequence[frozenset[str]],
) -> bool:
    left = math.fsum(weights[word] for word in words)
    needed = _COVERING_WEIGHT * left
    # Rarest words first: once too little weight is left, no item that is still unseen can reach the mark.
    for word in sorted(words, key=lambda word: (len(items_with.get(word, ())), word)):
        if left < needed:
            break
        shared = (words & tested_words[number] for number in items_with.get(word, ()))
        if any(math.fsum(weights[word] for word in both) >= needed for both in shared):
            return True
        left -= weights[word]
    return False


def _largest_first(
    questions_with: Mapping[str, list[str]],
    asked: Mapping[str, int],
    items_with: Mapping[str, list[int]],
    items_per_query: float,
) -> Iterator[tuple[str, list[str], int]]:
    """Each word with those of its questions that no larger topic has taken."""
    # Of words with equal traffic, one that the testset never uses, and then a long one, says most.
    heap = [
        (-sum(asked[question] for question in questions), len(items_with.get(word, ())), -len(word), word)
        for word, questions in questions_with.items()
    ]
    heapq.heapify(heap)
    taken: set[str] = set()
    while heap:
        former, items, length, word = heapq.heappop(heap)
        questions = [question for question in questions_with[word] if question not in taken]
        traffic = sum(asked[question] for question in questions)
        if traffic < 2 or items * _SHORTFALL > traffic * items_per_query:
            continue
        if traffic < -former:
            heapq.heappush(heap, (-traffic, items, length, word))
            continue
        taken.update(questions)
        yield word, questions, traffic


def _name(word: str, questions: list[str]) -> str:
    """The word, grown by the neighbours that it nearly always has: 新冠 becomes 新冠疫苗."""
    seed = list(word) if has_han(word) else [word]
    places = []
    for question in questions:
        units = [found[0] for found in _WORD_OR_MARK.finditer(without_filler(question))]
        stems = list(map(stem, units))
        start = next((n for n in range(len(units)) if stems[n : n + len(seed)] == seed), None)
        places += [] if start is None else [(units, start)]
    name: dict[int, str] = {}
    for offsets in (range(_LONGEST_NAME), range(-1, -_LONGEST_NAME, -1)):
        for offset in offsets:
            there = Counter(units[at + offset] for units, at in places if 0 <= at + offset < len(units))
            unit, count = max(there.items(), key=lambda pair: pair[1], default=("", 0))
            usual = count >= _NAME_SHARE * len(places) and unit.isalnum() and unit not in FILLER_WORDS
            if not usual and offset not in range(len(seed)):
                break
            name[offset] = unit
    joined = " ".join(name[offset] for offset in sorted(name))
    return re.sub(rf"(?<=[{HAN}]) | (?=[{HAN}])", "", joined).strip() or word
