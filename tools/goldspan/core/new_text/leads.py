"""Leads: new sentences that match an item better than nearly all that the corpus had before.

An item's baseline fixes the weight of each word and the bar that a score must reach. So a stretch's score
depends on nothing but the stretch, and neither deleting nor adding other documents can lift it over the bar.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from goldspan.core.model.baseline import Baseline
from goldspan.core.model.item import Item
from goldspan.core.model.verdict import NewText
from goldspan.core.new_text.fingerprints import KnownSentences, fingerprint
from goldspan.core.new_text.postings import Numbers, Postings, word_keys
from goldspan.core.new_text.prose import Prose, Sentence, Stretch, plain_words, topic_words, with_characters
from goldspan.core.text.keywords import without_filler

# docs/benchmarks/new-text.md shows what other values of these two find, and how often they are wrong.
BAR_WITH_EVIDENCE = 1.0
BAR_WITHOUT_EVIDENCE = 1.0
"""The bar, as a multiple of the mean score of the best old stretches."""
BAR_BESIDE_A_MODEL = 1.25
"""With embeddings, words alone must do better, so that both together raise no more false alarms."""
BEST = 3
MOST_STRETCHES = 200
"""How many of the best stretches are read for a baseline."""
_LENGTH_MATTERS = 0.25
_EVIDENCE_WORDS = 60
_EVIDENCE_SHARE = 0.6
_UNANSWERED_WORD = 2
# In a small corpus anything is the best match, so the bar is at least this share of all the weight, divided
# by the root of the number of words: 40% of four words, and 16% of twenty-five.
_FLOOR = 0.8
# Sentences are recorded down to this share of the bar, so that a small edit lifts no unknown one over it.
_DEPTH = 0.7
_LEAST_MARGIN = 0.9
_MOST_FINGERPRINTS = 80
# A reworded sentence is new after all if it gains words worth this share of the bar.
_GAIN = 0.25
_SHORTEST_USUAL = 10


def question_of(item: Item) -> str:
    """The question, after the user's earlier turns."""
    return "\n".join([*(turn.content for turn in item.history if turn.role == "user"), item.question])


def question_words(item: Item) -> set[str]:
    """The words by which the question is searched."""
    return with_characters(topic_words(without_filler(question_of(item))))


def evidence_words(item: Item) -> set[str]:
    """The words of the item's quotes."""
    return with_characters(topic_words(" ".join(plain_words(entry.words) for entry in item.evidence)))


def fits(baseline: Baseline, item: Item) -> bool:
    """Whether the baseline is of this question, give or take an edit, and not of another under its id."""
    asked = question_words(item)
    return 2 * len(asked & baseline.words.keys()) >= len(asked)


def word_weights(item: Item, counts: Mapping[str, int], stretches: int) -> dict[str, int]:
    """Weighs the words of the question and the evidence by how few of the stretches have them."""

    def rarity(word: str) -> float:
        return math.log(1 + (stretches - counts[word] + 0.5) / (counts[word] + 0.5))

    weights = {word: rarity(word) for word in question_words(item)}
    quoted = sorted(evidence_words(item), key=lambda word: (counts[word] < 2, counts[word], word))
    if quoted := quoted[:_EVIDENCE_WORDS]:
        asked, given = math.fsum(weights.values()), math.fsum(map(rarity, quoted))
        scale = _EVIDENCE_SHARE / (1 - _EVIDENCE_SHARE) * asked / given if asked else 1
        for word in quoted:
            weights[word] = weights.get(word, 0) + scale * rarity(word)
    return {word: max(1, round(10 * weights[word])) for word in sorted(weights)}


def usual_length(words: int, stretches: int) -> int:
    """The length of a stretch against which others count as long or short."""
    return max(_SHORTEST_USUAL, words // (stretches or 1))


def lead_reason(item: Item) -> str:
    """Says why a lead matters to an item."""
    if item.expected_behavior in ("abstain", "refuse"):
        return "it may answer the question, and the asker may read it"
    return "it matches the question and may add to the answer or override it"


def stressing_the_unanswered(weights: Mapping[str, int], best: Sequence[set[str]]) -> dict[str, int]:
    """Gives more weight to the words that the best old stretches lack, since an answer would have them."""
    lacking = {word: sum(word not in words for words in best) / (len(best) or 1) for word in weights}
    return {word: round(weights[word] * (1 + _UNANSWERED_WORD * lacking[word])) for word in weights}


def words_of(prose: Prose, stretch: Stretch) -> set[str]:
    """The words by which a stretch is found."""
    texts = [*stretch.headings, *map(prose.words, stretch.sentences)]
    return with_characters(topic_words(" ".join(texts)))


class Unknown(NamedTuple):
    """The sentences of a stretch that a baseline does not know."""

    score: float
    start: int
    end: int
    """The range of those in the paragraph that matches best."""
    fingerprints: tuple[str, ...]


class Matcher:
    """Scores text for one item."""

    def __init__(self, baseline: Baseline, evidence: Iterable[str] = ()) -> None:
        """`evidence` are the sentences of the item's evidence, which count as known."""
        self.baseline = baseline
        self._keys, self._weights = word_keys(baseline.words), np.array(list(baseline.words.values()), float)
        self.evidence = [self._fingerprint(topic_words(sentence)) for sentence in evidence]
        self._known = KnownSentences([*baseline.known, *self.evidence])

    def scores(self, stretches: Postings) -> Numbers:
        """Scores each stretch of an index, as if all its sentences were new."""
        return np.asarray(self._score(stretches.sums(self._keys, self._weights), stretches.places[:, 3]))

    def fingerprints(self, prose: Prose, stretch: Stretch) -> list[str]:
        """Makes the fingerprints of a stretch's sentences."""
        return [self._fingerprint(words) for words in _sentence_words(prose, stretch).values()]

    def unknown(self, prose: Prose, stretch: Stretch) -> Unknown | None:
        """Scores what is new in a stretch, together with its headings. None if nothing is."""
        sentences, gain = _sentence_words(prose, stretch), _GAIN * self.baseline.bar
        new = {one: w for one, w in sentences.items() if not self._known.has(w, self._weight(w) - gain)}
        if not new:
            return None
        paragraphs: dict[int, set[str]] = {}
        for sentence, words in new.items():
            paragraphs.setdefault(sentence.paragraph, set()).update(words)
        best = max(paragraphs, key=lambda paragraph: self._weight(paragraphs[paragraph]))
        shown = [sentence for sentence in new if sentence.paragraph == best]
        found = topic_words(" ".join(stretch.headings)).union(*new.values())
        # Under a matching heading, a sentence that is added to old ones must share a word of its own.
        bears = len(new) == len(sentences) or self._weight(paragraphs[best])
        score = self._score(self._weight(found), len(set().union(*sentences.values()))) if bears else 0
        marks = tuple(map(self._fingerprint, new.values()))
        return Unknown(float(score), shown[0].start, shown[-1].end, marks)

    def _score(self, weight: Any, length: Any) -> Any:
        return weight / (1 - _LENGTH_MATTERS + _LENGTH_MATTERS * length / self.baseline.length)

    def _weight(self, words: set[str]) -> int:
        weights = self.baseline.words
        return sum(weights[word] for word in with_characters(words) & weights.keys())

    def _fingerprint(self, words: set[str]) -> str:
        return fingerprint(words, self._weight(words))


def _sentence_words(prose: Prose, stretch: Stretch) -> dict[Sentence, set[str]]:
    return {one: words for one in stretch.sentences if (words := topic_words(prose.words(one)))}


def with_bar(
    matcher: Matcher, ranked: Sequence[tuple[float, Callable[[], tuple[Prose, Stretch]]]], scale: float
) -> Baseline:
    """Sets the bar, and records the sentences near it. `ranked` has scores and stretches, best first."""
    weights = matcher.baseline.words
    # A Chinese word is about two characters, and gives two pairs besides.
    words = sum(1 if word.isascii() else 0.25 for word in weights)
    floor = sum(weights.values()) * _FLOOR / math.sqrt(max(words, 2))
    factor = scale * (BAR_WITH_EVIDENCE if matcher.evidence else BAR_WITHOUT_EVIDENCE)
    known, others, bar = set(matcher.evidence), list[float](), floor
    for number, (score, read) in enumerate(ranked, 1):
        if score < _DEPTH * bar:
            break
        if len(known) >= _MOST_FINGERPRINTS or number == MOST_STRETCHES:
            bar = max(bar, score / _LEAST_MARGIN)
            break
        prose, stretch = read()
        known.update(matcher.fingerprints(prose, stretch))
        # The evidence and its copies match best of all, and must not set the bar.
        others += [rest.score] if (rest := matcher.unknown(prose, stretch)) else []
        best = sorted(others)[-BEST:]
        bar = max(floor, factor * sum(best) / BEST)
    return matcher.baseline.but(bar=max(1, round(bar)), known=sorted(known))


def knowing(baseline: Baseline, dismissed: Iterable[NewText]) -> Baseline:
    """Returns the baseline with these passages in it, so that they are new no longer."""
    known, copies = set(baseline.known), dict(baseline.copies)
    for one in dismissed:
        known.update(one.fingerprints)
        for key, mark in one.copy_marks:
            copies[key] = tuple(sorted({*copies[key], mark}))
    return baseline.but(known=sorted(known), copies=copies)
