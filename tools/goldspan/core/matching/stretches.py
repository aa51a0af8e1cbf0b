"""What counts of a passage that a document holds only in part.

A trail may end inside a sentence because a title or another chunk was joined on there. It may also end
because the sentence says something else: "the cap is 90" follows "the cap is 30" as far as the amount. Such a
sentence must earn nothing, so a trail is cut back to whole sentences unless its edge is plainly a joint.
"""

import re
from bisect import bisect_left, bisect_right

from goldspan.core.documents.model import Range
from goldspan.core.matching.seen import SeenLetters
from goldspan.core.matching.sought import Sought
from goldspan.core.matching.walk import BACKWARD, FORWARD, Point, Trail, Walk

_JOINT = {BACKWARD: re.compile(r"[\n.!?。！？…:：|>\]】–—]| - "), FORWARD: re.compile(r"[\n.!?。！？…|]")}
# Two texts that go on this much alike, in percent, are two versions of one sentence.
_ALIKE = 65
_SEEDS_COMPARED = 3
# A shorter trail may be a common phrase, which is there by chance.
_FEWEST_SEEDS = 2


def stretches_of(sought: Sought, seen: SeenLetters) -> dict[Range, list[Range]]:
    """Maps each range of the text's letters that counts to the ranges of the document's that hold it."""
    parts = Walk(sought, seen).parts()
    long = [trails[0] for trails in parts if trails[0].length >= _FEWEST_SEEDS * sought.seed]
    found: dict[Range, list[Range]] = {}
    for trails in parts:
        kept: dict[Range, list[Range]] = {}
        for trail in trails:
            start, end = (_edge(sought, seen, trail, long, way) for way in (BACKWARD, FORWARD))
            is_sentences = {start.seen, end.seen} <= {*_around(seen, start.seen), *_around(seen, end.seen)}
            if end.seen - start.seen >= sought.seed * (1 if is_sentences else _FEWEST_SEEDS):
                kept.setdefault((start.own, end.own), []).append((start.seen, end.seen))
        if kept:
            longest = max(kept, key=lambda part: part[1] - part[0])
            found[longest] = kept[longest]
    return found


def _around(seen: SeenLetters, index: int) -> Range:
    """The nearest edges of sentences at or before a letter, and at or after it."""
    edges = seen.sentence_edges
    return edges[bisect_right(edges, index) - 1], edges[bisect_left(edges, index)]


def _edge(sought: Sought, seen: SeenLetters, trail: Trail, long: list[Trail], way: int) -> Point:
    """One end of a trail, cut back to the edge of a sentence if need be."""
    point = trail.end if way == FORWARD else trail.start
    if point.own in (0, len(sought)):
        return point
    inner = _around(seen, point.seen)[way == BACKWARD]
    back = trail.at(min(max(inner, trail.start.seen), trail.end.seen))
    joined = [one for one in long if one.start.own <= point.own - (way == BACKWARD) < one.end.own]
    if any(one.start.own <= back.own <= one.end.own for one in joined):
        return back
    is_joint = bool(joined or _JOINT[way].search(sought.before(point.own)))
    if inner == point.seen:
        # Words added to the end of a sentence may limit it. Words before it are a title.
        stays = is_joint or way == BACKWARD
        return point if stays else trail.at(max(_around(seen, max(inner - 1, 0))[0], trail.start.seen))
    return point if is_joint and not _is_edit(sought, seen, point, way) else back


def _is_edit(sought: Sought, seen: SeenLetters, point: Point, way: int) -> bool:
    from rapidfuzz import fuzz

    beyond = 0 if way == FORWARD else -1
    if sought.is_digit(point.own + beyond) and seen.is_digit(point.seen + beyond):
        return True
    reach = min(_SEEDS_COMPARED * sought.seed, len(sought) - point.own if way == FORWARD else point.own)
    own, theirs = (
        text.letters[at : at + reach] if way == FORWARD else text.letters[max(at - reach, 0) : at]
        for text, at in zip((sought, seen), point, strict=True)
    )
    return fuzz.ratio(own, theirs) >= _ALIKE
