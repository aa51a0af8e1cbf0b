"""The word edits between a pinned passage and today's, and the renames that many passages share."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz.distance import Indel

from goldspan.core.anchoring.changes import LOOKS_ONLY, NEGATION, compared_spans
from goldspan.core.anchoring.page import CUT
from goldspan.core.anchoring.sides import NEAR
from goldspan.core.model.verdict import ChangedPart
from goldspan.core.text.keywords import FILLER_WORDS
from goldspan.core.text.meaning import meaning
from goldspan.core.text.normalize import fold_typography
from goldspan.core.text.quantities import split_at_quantities
from goldspan.features.review.rules.carry_over import Replacement

OBLIGATION = re.compile(
    r"(?i)\b(?:must|shall|should|may|can|required|optional|always|before|after|more|less|fewer|least|most"
    r"|over|under|above|below|within|minimum|maximum)\b|应当|必须|可以|以上|以下|以内|之前|之后|至少|最多|超过"
)
"""Words that say what is required, or on which side of a limit."""
_NO_WORDS = LOOKS_ONLY | {CUT}
_LONGEST_NAME = 60
# A name is grown by at most this many steps on each side, while this share of its places agree.
_GROWTH = 6
_AGREEING = 0.9
_MOST_RENAMES_TRIED = 50


class _Step(NamedTuple):
    """A word that both texts have, or a run of words that differ. The ranges are into the two texts."""

    old: tuple[int, int]
    new: tuple[int, int]
    same: bool


@dataclass(frozen=True)
class WordEdit:
    """A run of words that gave way to another. Either may be empty."""

    part: ChangedPart
    steps: Sequence[_Step]
    at: int

    @property
    def words(self) -> tuple[str, str]:
        """The old words and the new."""
        return self.around(0, 0)

    def around(self, left: int, right: int) -> tuple[str, str]:
        """The old and the new words, from and to these steps beside the edit."""
        steps = self.steps[self.at + left : self.at + right + 1]
        return _cut(self.part.old, [s.old for s in steps]), _cut(self.part.new, [s.new for s in steps])

    def beside(self, distance: int) -> tuple[str, str] | None:
        """The old and the new words of a step beside the edit; None past the text's edge."""
        return self.around(distance, distance) if 0 <= self.at + distance < len(self.steps) else None

    @property
    def is_at_far_edge(self) -> bool:
        """Whether it lies where its text may be cut: away from the quote, or before a definition."""
        return self.at == {"before": 0, "leans_on": 0, "after": len(self.steps) - 1}.get(self.part.name)


def word_edits(part: ChangedPart) -> list[WordEdit]:
    """Lists a part's edits. Outside the quote, case and punctuation do not count, as in the verdict."""
    (old_spans, old_keys), (new_spans, new_keys) = (_tokens(text, part.name) for text in (part.old, part.new))
    steps: list[_Step] = []
    for code in Indel.opcodes(old_keys, new_keys):
        olds, news = old_spans[code.src_start : code.src_end], new_spans[code.dest_start : code.dest_end]
        if code.tag == "equal":
            steps += (_Step(old, new, True) for old, new in zip(olds, news, strict=True))
            continue
        if steps and not steps[-1].same:
            last = steps.pop()
            olds, news = [last.old, *olds], [last.new, *news]
        steps.append(_Step(_hull(olds), _hull(news), False))
    edits = (WordEdit(part, steps, at) for at, step in enumerate(steps) if not step.same)
    return [edit for edit in edits if not (_is_cut_edge(edit) and not all(edit.words))]


def find_renames(edits: Iterable[tuple[str, WordEdit]], today: Sequence[str]) -> list[Replacement]:
    """Finds the names that gave way to others in several places, the most frequent first.

    Each edit comes with its document. `today` are the new texts, in which an old name is seldom left.
    """
    alike: defaultdict[tuple[str, str], list[tuple[str, WordEdit]]] = defaultdict(list)
    for doc_id, edit in edits:
        if max(map(len, words := edit.words)) <= _LONGEST_NAME:
            alike[words].append((doc_id, edit))
    places = {words: count for words, own in alike.items() if (count := _places(own)) > 1}
    text, found = "\n".join(today), list[Replacement]()
    for words in sorted(places, key=lambda words: (-places[words], words))[:_MOST_RENAMES_TRIED]:
        own = [edit for _, edit in alike[words]]
        for one in filter(_is_name, _phrases(own)):
            if any(known.made_in(one.old) == one.new for known in found):
                break
            if one.count_in(text) <= len(own):
                found.append(one)
                break
    return found


def without_rename(part: ChangedPart, rename: Replacement) -> ChangedPart:
    """The part as it would differ if it had always had the new name."""
    # Where the old text has both names, they may have changed places.
    has_both = rename.new not in rename.old and rename.reversed().count_in(part.old)
    return part._replace(old=rename.made_in(part.old), new=part.new if has_both else rename.made_in(part.new))


def follows_from(edit: WordEdit, rename: Replacement, original: ChangedPart) -> bool:
    """Whether an edit that is left is the rename too: in a longer word, in another case, or at a cut."""
    old, new = edit.words
    if old and old.casefold().replace(rename.old.casefold(), rename.new.casefold()) == new.casefold():
        return rename.old.casefold() in old.casefold()
    if old and new:
        return _is_cut_edge(edit) and (old in rename.old or new in rename.new)
    # A name of another length can take a side over the size from which it leaves out the adjacent block.
    shorter = len(meaning(original.new if old else original.old).encode())
    growth = abs(len(meaning(rename.new).encode()) - len(meaning(rename.old).encode()))
    return (
        edit.is_at_far_edge
        and original.name != "leans_on"
        and 0 <= shorter - NEAR < growth * rename.count_in(original.old)
    )


def _is_cut_edge(edit: WordEdit) -> bool:
    """Whether the edit lies where a side was cut short, so that the other may only reach further."""
    (old, new), part = edit.words, edit.part
    is_cut = str.endswith if part.name == "after" else str.startswith
    return edit.is_at_far_edge and bool((old and is_cut(part.new, CUT)) or (new and is_cut(part.old, CUT)))


def _tokens(text: str, part: str) -> tuple[list[tuple[int, int]], list[str]]:
    spans, keys = [], []
    for start, end in compared_spans(text):
        word = text[start:end]
        key = "".join(fold_typography(word).split()) if part in ("words", "links") else meaning(word)
        if key and word not in _NO_WORDS and key not in _NO_WORDS:
            spans.append((start, end))
            keys.append(key[0] if key in ("an", "An") else key)
    return spans, keys


def _hull(spans: Sequence[tuple[int, int]]) -> tuple[int, int]:
    filled = [span for span in spans if span[0] < span[1]]
    return (filled[0][0], filled[-1][1]) if filled else (0, 0)


def _cut(text: str, spans: Sequence[tuple[int, int]]) -> str:
    return " ".join(text[slice(*_hull(spans))].split())


def _places(edits: Sequence[tuple[str, WordEdit]]) -> int:
    """Counts an edit's places by their neighbouring words, since several items may see the same one."""
    neighbours: defaultdict[str, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    for doc_id, edit in edits:
        for seen, distance in zip(neighbours[doc_id], (-1, 1), strict=True):
            # One heading has many neighbours: those of the sections under it.
            if (word := meaning((edit.beside(distance) or ("", ""))[0])) and edit.part.name != "headings":
                seen.add(word)
    return sum(max(1, *map(len, sides)) for sides in neighbours.values())


def _phrases(edits: Sequence[WordEdit]) -> Iterator[Replacement]:
    """The phrases that the edits may be part of: whole words first, then with all that their places share.

    Chinese has no spaces, so its phrase is always the longer one.
    """
    reach = []
    for direction in (-1, 1):
        distance = 0
        while abs(distance) < _GROWTH:
            beside = Counter(filter(None, (edit.beside(distance + direction) for edit in edits)))
            words, count = beside.most_common(1)[0] if beside else (("", ""), 0)
            if count < max(2, _AGREEING * beside.total(), len(edits) / 2) or not meaning("".join(words)):
                break
            distance += direction
            edits = [edit for edit in edits if edit.beside(distance) == words]
        reach.append(distance)
    old, new = (words.split() for words in edits[0].around(*reach))
    whole = Replacement(" ".join(old), " ".join(new))
    for edge in (0, -1):
        while len(old) > 1 and len(new) > 1 and old[edge] == new[edge]:
            del old[edge], new[edge]
    yield Replacement(" ".join(old), " ".join(new))
    yield whole


def _is_name(replacement: Replacement) -> bool:
    """Whether the words only name something: no amount, date, negation or obligation differs."""
    old, new = (
        (
            [text[part.start : part.end] for part in split_at_quantities(text) if not isinstance(part, str)],
            NEGATION.findall(text),
            OBLIGATION.findall(text),
        )
        for text in replacement
    )
    telling = (set(text.casefold().split()) - FILLER_WORDS and meaning(text) for text in replacement)
    return old == new and all(telling)
