"""A document put together again from its chunks."""

import re
from collections.abc import Sequence
from itertools import pairwise

from goldspan.core.chunking.external import OwnChunk, common_prefix
from goldspan.core.text.normalize import has_han

# Less than this may be the same by chance. Repeating a word does less harm than dropping one.
_SHORTEST_OVERLAP_BYTES = 10
# Splitters drop only white space, so a wider gap is a missing chunk or a wrong hint.
_LONGEST_GAP = 8
_ENDS_BLOCK = re.compile(r"""([.!?:。！？：|]["'”’)）]?|(^|\n)#[^\n]*)\Z""")
_STARTS_BLOCK = re.compile(r"#|[-*|] |\d+[.)] |第.{1,6}[章节条]")


def rebuild(chunks: Sequence[OwnChunk]) -> str:
    """Joins chunks into their document's text. Overlaps appear once, and so does a title that all share."""
    if not (chunks := [chunk for chunk in chunks if chunk.text.strip()]):
        return ""
    shared = common_prefix(chunks)
    title = shared[: shared.rfind("\n") + 1]
    chunks = [chunk._replace(text=chunk.text[len(title) :]) for chunk in chunks]
    chunks = _in_order(chunks)
    # A splitter that leaves white space on its chunks has dropped none between them.
    trimmed = all(chunk.text == chunk.text.strip() for chunk in chunks)
    previous = chunks[0]
    parts = [previous.text]
    for chunk in chunks[1:]:
        step = _step(previous, chunk)
        doubtful = step is None or step > _LONGEST_GAP
        overlap = _overlap(previous.text, chunk.text) if doubtful else max(0, -(step or 0))
        if not overlap and (step or (step is None and trimmed)):
            parts.append(_gap(previous.text, chunk.text, step))
        parts.append(chunk.text[overlap:])
        if overlap < len(chunk.text):
            previous = chunk
    body = "".join(parts)
    return body if title.strip() in body[: 2 * len(title)] else title + body


def _in_order(chunks: list[OwnChunk]) -> list[OwnChunk]:
    """By their hints, unless they are in order already but for a few hints at the wrong repeat."""
    starts = [chunk.start for chunk in chunks if chunk.start is not None]
    if len(set(starts)) < len(chunks):
        return chunks
    by_hint = sorted(chunks, key=lambda chunk: chunk.start or 0)
    steps = [_step(*pair) for pair in pairwise(by_hint)]
    seamless = all(step is not None and step <= _LONGEST_GAP for step in steps)
    shuffled = 5 * sum(one > other for one, other in pairwise(starts)) >= len(chunks)
    return by_hint if seamless or shuffled else chunks


def _step(previous: OwnChunk, chunk: OwnChunk) -> int | None:
    """The gap between the two by their hints, negative for an overlap; None where the text denies it."""
    if previous.start is None or chunk.start is None or chunk.start <= previous.start:
        return None
    shared = previous.text[chunk.start - previous.start :]
    if shared[: len(chunk.text)] != chunk.text[: len(shared)]:
        return None
    return chunk.start - previous.start - len(previous.text)


def _overlap(previous: str, text: str) -> int:
    """The longest end of `previous`, short of all of it, that `text` starts with."""
    at = max(0, len(previous) - len(text))
    while (at := previous.find(text[:3], at + 1)) >= 0:
        if text.startswith(tail := previous[at:]):
            return len(tail) if len(tail.encode()) >= _SHORTEST_OVERLAP_BYTES else 0
    return 0


def _gap(previous: str, text: str, size: int | None) -> str:
    """The white space that the splitter most likely dropped."""
    if _STARTS_BLOCK.match(text) or _ENDS_BLOCK.search(previous[-200:]):
        return "\n" if size == 1 else "\n\n"
    if size is None:
        return "" if has_han(previous[-1:] + text[:1]) else " "
    return " " if size == 1 else "\n\n"
