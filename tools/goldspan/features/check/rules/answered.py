"""New text that seems to answer a question which the corpus was thought not to answer."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from goldspan.core.model.entry import Entry
from goldspan.core.splitting.wording import read_wording
from goldspan.core.text.normalize import has_han, letters_and_numbers
from goldspan.core.text.sentences import sentence_spans

# Of the weight of a question's words and pairs of words, fillers aside. Words alone make up about 75%.
_ENOUGH = 0.45
# Single Han characters meet by chance far more often than words do.
_ENOUGH_IN_HAN = 0.55
_FEWEST_FEATURES = 2
_SHORTEST_SENTENCE = 8


class NewPassage(NamedTuple):
    """A sentence that a change added to the corpus."""

    line: int
    text: str
    lead_in: str
    """The heading and the sentence above it, which may name its subject."""


def paragraphs(text: str) -> set[str]:
    """The distinct paragraphs of a text."""
    return set(map(str.strip, text.split("\n\n")))


def new_passages(
    text: str, old_paragraphs: Collection[str], old_gists: Collection[str]
) -> Iterator[NewPassage]:
    """Finds the sentences that are neither in an old paragraph nor an old sentence themselves."""
    line, heading = 1, ""
    for paragraph in text.split("\n\n"):
        if paragraph.lstrip().startswith("#"):
            heading = paragraph.lstrip().partition("\n")[0]
        previous, at, counted_to = "", line, 0
        for start, end in () if paragraph.strip() in old_paragraphs else sentence_spans(paragraph):
            sentence = paragraph[start:end]
            at += paragraph.count("\n", counted_to, start)
            counted_to = start
            is_statement = len(sentence) >= _SHORTEST_SENTENCE and sentence != heading
            if is_statement and letters_and_numbers(sentence) not in old_gists:
                yield NewPassage(at, sentence, f"{heading}\n{previous}")
            previous = sentence
        line += paragraph.count("\n") + 2


class OpenQuestions:
    """An index of the questions that the corpus is thought not to answer."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._asking: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
        for number, entry in enumerate(entries):
            subject = read_wording(entry.item.question).subject
            total = sum(subject.values())
            for feature, weight in subject.items() if len(subject) >= _FEWEST_FEATURES else ():
                self._asking[feature].append((number, weight / total))

    def answered_by(self, passage: NewPassage) -> Iterator[tuple[Entry, float]]:
        """The items that the passage seems to answer, each with the share of its wording found."""
        own = read_wording(passage.text).features
        shares: defaultdict[int, float] = defaultdict(float)
        hits: Counter[int] = Counter()
        for feature in (own | read_wording(passage.lead_in).features).keys() & self._asking.keys():
            for number, share in self._asking[feature]:
                shares[number] += share
                hits[number] += 1
        for number, share in shares.items():
            enough = _ENOUGH_IN_HAN if has_han(self._entries[number].item.question) else _ENOUGH
            if round(share, 6) >= enough and hits[number] >= _FEWEST_FEATURES:
                yield self._entries[number], round(share, 6)
