"""Leads: new sentences that match an item better than nearly all that the corpus had before.

An item's snapshot fixes the weight of each word and the bar that a score must reach. So a stretch's score
depends on nothing but the stretch, and neither deleting nor adding other documents can lift it over the bar.
"""

import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple

from goldspan.core.model.item import Item
from goldspan.core.model.snapshot import Snapshot
from goldspan.core.model.verdict import NewText
from goldspan.core.new_text.fingerprints import KnownSentences, fingerprint
from goldspan.core.new_text.prose import (
    Prose,
    Sentence,
    Stretch,
    plain_words,
    topic_terms,
    topic_words,
    with_characters,
    word_counts,
)
from goldspan.core.text.keywords import without_filler
from goldspan.core.text.sentences import sentences

# docs/benchmarks/new-text.md shows what other values of these two find, and how often they are wrong.
BAR_WITH_EVIDENCE = 1.41
BAR_WITHOUT_EVIDENCE = 1.29
"""The bar, as a multiple of the mean score of the best old stretches."""
BAR_BESIDE_A_MODEL = 1.15
"""With embeddings, words alone must do better, so that both together raise no more false alarms."""
BEST = 6
MOST_STRETCHES = 200
"""How many of the best stretches are read for a snapshot."""
# The two constants of BM25.
_LENGTH_MATTERS = 0.5
_REPEATS_MATTER = 1.2
_EVIDENCE_WORDS = 60
# The evidence's words together weigh this share of the question's, and so on for those of its headings.
_EVIDENCE_SHARE = 0.5
_HEADINGS_SHARE = 0.35
# A word of the sentence that asks weighs this many times a word of the story around it.
_ASKING = 1.5
# A single Han character counts in its pairs as well.
_CHARACTER = 0.5
# In a small corpus anything is the best match, so the bar is at least this share of all the weight, divided
# by the root of the number of words: 40% of four words, and 16% of twenty-five.
_FLOOR = 0.8
# That share of the weight has a small part in every bar, so that the best of poor matches is no lead.
_FLOOR_MATTERS = 0.2
# Sentences are recorded down to this share of the bar, so that a small edit lifts no unknown one over it.
_DEPTH = 0.7
_LEAST_MARGIN = 0.9
_MOST_FINGERPRINTS = 80
# A reworded sentence is new after all if it gains words worth this share of the bar.
_GAIN = 0.25
_SHORTEST_USUAL = 10
_NAME = re.compile(r"[A-Z][A-Za-z0-9]+")


def question_of(item: Item) -> str:
    """The question, after the user's earlier turns."""
    return "\n".join([*(turn.content for turn in item.history if turn.role == "user"), item.question])


def question_words(item: Item) -> set[str]:
    """The words by which the question is searched."""
    return with_characters(topic_words(without_filler(question_of(item))))


def evidence_words(item: Item) -> set[str]:
    """The words of the item's quotes."""
    return with_characters(topic_words(" ".join(plain_words(entry.words) for entry in item.evidence)))


def fits(snapshot: Snapshot, item: Item) -> bool:
    """Whether the snapshot is of this question, give or take an edit, and not of another under its id."""
    asked = question_words(item)
    return 2 * len(asked & snapshot.words.keys()) >= len(asked)


def bm25_rarity(count: float, stretches: int) -> float:
    """Returns BM25's weight for a word that `count` of so many stretches say."""
    return math.log(1 + (stretches - count + 0.5) / (count + 0.5))


def word_weights(
    item: Item, headings: Collection[str], counts: Mapping[str, int], uses: Mapping[str, int], stretches: int
) -> dict[str, int]:
    """Weighs the words of the question, the evidence and its headings by how few stretches have them.

    `counts` has the stretches that say each word, and `uses` how often they say it in all.
    """

    def rarity(word: str) -> float:
        # A stretch repeats the words of its topic, and says an incidental word only once.
        repeated = (uses[word] + 1.5) / (counts[word] + 1)
        rare = bm25_rarity(counts[word], stretches)
        return rare * math.sqrt(repeated) * (_CHARACTER if len(word) == 1 and not word.isascii() else 1)

    asks = (one for one in sentences(item.question) if one.endswith(("?", "？")))
    asking = with_characters(topic_words(without_filler(" ".join(asks))))
    weights = {word: rarity(word) * (_ASKING if word in asking else 1) for word in question_words(item)}
    quoted = sorted(evidence_words(item), key=lambda word: (counts[word] < 2, counts[word], word))
    asked = math.fsum(weights.values())
    for words, share in ((quoted[:_EVIDENCE_WORDS], _EVIDENCE_SHARE), (headings, _HEADINGS_SHARE)):
        given = math.fsum(map(rarity, words))
        for word in words:
            weights[word] = weights.get(word, 0) + share * (asked / given or 1) * rarity(word)
    return {word: max(1, round(10 * weights[word])) for word in sorted(weights)}


def usual_length(words: int, stretches: int) -> int:
    """The length of a stretch against which others count as long or short."""
    return max(_SHORTEST_USUAL, words // (stretches or 1))


def word_score(weight: Any, repeats: Any, length: Any, usual: int) -> Any:
    """One word's part of a stretch's BM25 score, for numbers or for arrays of them."""
    longer = 1 - _LENGTH_MATTERS + _LENGTH_MATTERS * length / usual
    return weight * repeats * (_REPEATS_MATTER + 1) / (repeats + _REPEATS_MATTER * longer)


def lead_reason(item: Item) -> str:
    """Says why a lead matters to an item."""
    if item.expected_behavior in ("abstain", "refuse"):
        return "it may answer the question, and the asker may read it"
    return "it matches the question and may add to the answer or override it"


class Unknown(NamedTuple):
    """The sentences of a stretch that a snapshot does not know."""

    score: float
    start: int
    end: int
    """The range of those in the paragraph that matches best."""
    fingerprints: tuple[str, ...]


class Matcher:
    """Scores text for one item."""

    def __init__(self, snapshot: Snapshot, evidence: Iterable[str] = ()) -> None:
        """`evidence` are the sentences of the item's evidence, which count as known."""
        self.snapshot = snapshot
        self.evidence = [self.fingerprint(topic_words(sentence)) for sentence in evidence]
        self._known = KnownSentences([*snapshot.known, *self.evidence])

    def fingerprints(self, prose: Prose, stretch: Stretch) -> list[str]:
        """Makes the fingerprints of a stretch's sentences."""
        return list(map(self.fingerprint, sentence_words(prose, stretch).values()))

    def knows(self, words: set[str], sentence: str) -> bool:
        """Whether a sentence of these words was there, give or take a small rewording or another name."""
        least = self._weight(words) - _GAIN * self.snapshot.bar
        if self._known.has(words, least):
            return True
        names = words & topic_words(" ".join(_NAME.findall(sentence)))
        return self._known.has_but_for_a_name(words, names, least)

    def unknown(self, prose: Prose, stretch: Stretch) -> Unknown | None:
        """Scores what is new in a stretch, together with its headings. None if nothing is."""
        every = sentence_words(prose, stretch)
        new = {
            one: words
            for one, words in every.items()
            if not self.knows(words, prose.text[one.start : one.end])
        }
        if not new:
            return None
        paragraphs: dict[int, set[str]] = {}
        for sentence, words in new.items():
            paragraphs.setdefault(sentence.paragraph, set()).update(words)
        best = max(paragraphs, key=lambda paragraph: self._weight(paragraphs[paragraph]))
        shown = [sentence for sentence in new if sentence.paragraph == best]
        # A passage that is new for the most part is scored whole, though it repeats some known sentences.
        scored = every if 2 * len(new) >= len(every) else new
        said = word_counts(stretch.headings, (w for one in scored for w in topic_terms(prose.words(one))))
        weights, length = self.snapshot.words, len(set().union(*every.values()))
        score = math.fsum(
            word_score(weights[word], said[word], length, self.snapshot.length)
            for word in said.keys() & weights.keys()
        )
        # Under a matching heading, a sentence that is added to old ones must share a word of its own.
        bears = len(new) == len(every) or self._weight(paragraphs[best])
        marks = tuple(map(self.fingerprint, new.values()))
        return Unknown(score if bears else 0, shown[0].start, shown[-1].end, marks)

    def _weight(self, words: set[str]) -> int:
        weights = self.snapshot.words
        return sum(weights[word] for word in with_characters(words) & weights.keys())

    def fingerprint(self, words: set[str]) -> str:
        """Makes the fingerprint of a sentence of these words."""
        return fingerprint(words, self._weight(words))


def sentence_words(prose: Prose, stretch: Stretch) -> dict[Sentence, set[str]]:
    """The words of each of a stretch's sentences that has any."""
    return {one: words for one in stretch.sentences if (words := topic_words(prose.words(one)))}


def with_bar(
    matcher: Matcher,
    ranked: Iterable[tuple[float, int]],
    read: Callable[[int], Mapping[str, set[str]]],
    scale: float,
) -> Snapshot:
    """Sets the bar, and records the sentences near it, so that every stretch that reaches it is known.

    `ranked` has the scores and digests of stretches, best first. Given a digest, `read` returns the
    words of each sentence, by its text.
    """
    weights = matcher.snapshot.words
    # A Chinese word is about two characters, and gives two pairs besides.
    words = sum(1 if word.isascii() else 0.25 for word in weights)
    share = sum(weights.values()) / math.sqrt(max(words, 2))
    factor = scale * (BAR_WITH_EVIDENCE if matcher.evidence else BAR_WITHOUT_EVIDENCE)
    known, others, bar = set(matcher.evidence), list[float](), _FLOOR * share
    is_other: dict[int, bool] = {}
    for number, (score, digest) in enumerate(ranked, 1):
        if score < _DEPTH * bar and len(others) >= BEST:
            break
        if len(known) >= _MOST_FINGERPRINTS or number == MOST_STRETCHES:
            bar = max(bar, score / _LEAST_MARGIN, score + 1)
            break
        if digest not in is_other:
            own = read(digest)
            known.update(map(matcher.fingerprint, own.values()))
            # The evidence and its copies match best of all, and must not set the bar.
            is_other[digest] = bool(own) and not any(map(matcher.knows, own.values(), own))
        others += [score] if is_other[digest] else []
        best = sum(others[:BEST]) / BEST
        bar = max(_FLOOR * share, factor * best ** (1 - _FLOOR_MATTERS) * share**_FLOOR_MATTERS)
    return matcher.snapshot.but(bar=max(1, round(bar)), known=sorted(known))


def knowing(snapshot: Snapshot, dismissed: Iterable[NewText]) -> Snapshot:
    """Returns the snapshot with these passages in it, so that they are new no longer."""
    known, copies = set(snapshot.known), dict(snapshot.copies)
    for one in dismissed:
        known.update(one.fingerprints)
        for key, mark in one.copy_marks:
            copies[key] = tuple(sorted({*copies[key], mark}))
    return snapshot.but(known=sorted(known), copies=copies)
