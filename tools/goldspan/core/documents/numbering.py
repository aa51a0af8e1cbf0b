"""The headings and lists that people type by hand, in a document of any kind."""

import re

from goldspan.core.documents.model import Block, Document, TextRun

_TITLE = re.compile(
    r"(?m)^(第[零〇一二两三四五六七八九十百千\d]{1,8}条|\d{1,2}(?:\.\d{1,2})+)[ \u3000]+"
    r"([^\n.,;:。，；：]{1,50})$"
)
_BELOW_MARKED_HEADINGS = 7


def with_typed_structure(document: Document) -> Document:
    """Turns the numbered titles in a document's paragraphs into headings."""
    return document._replace(blocks=tuple(part for block in document.blocks for part in _split(block)))


def _split(block: Block) -> list[Block]:
    if block.kind != "paragraph":
        return [block]
    parts, done, words = [], 0, block.words
    for title in _TITLE.finditer(words):
        parts.append(block._replace(runs=runs_between(block, done, title.start())))
        parts.append(Block("heading", runs_between(block, *title.span(2)), _BELOW_MARKED_HEADINGS, title[1]))
        done = title.end()
    parts.append(block._replace(runs=runs_between(block, done, len(words))))
    return [part for part in parts if part.words.strip()] if done else [block]


def runs_between(block: Block, first: int, last: int) -> tuple[TextRun, ...]:
    """Cuts a block's runs down to a range of its words."""
    kept, at = [], 0
    for run in block.runs:
        left, right = max(first - at, 0), min(last - at, len(run.words))
        if (left, right) == (0, len(run.words)):
            kept.append(run)
        elif left < right:
            start, end = min(run.start + left, run.end), min(run.start + right, run.end)
            opening, closing = run.opening * (left == 0), run.closing * (right == len(run.words))
            words = run.words[left:right]
            kept.append(run._replace(start=start, end=end, words=words, opening=opening, closing=closing))
        at += len(run.words)
    return tuple(kept)
