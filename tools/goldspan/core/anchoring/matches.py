"""The ranges of a page that have a quote's words, its context, or both.

The skeleton finds candidates quickly, by letters alone. `fit` then checks that a candidate has the quote's
exact wording, and the page says whether its context is the pinned one. Ranges with the same words in the same
context are twins; ranges with other words in the same context are lookalikes, and may be an edit of the
quote.
"""

from collections.abc import Iterator
from itertools import islice, product

from goldspan.core.anchoring.page import Page
from goldspan.core.documents.model import Range
from goldspan.core.matching.letters import occurrences
from goldspan.core.model.evidence import Context
from goldspan.core.text.normalize import same_wording

# Past this many, twins are not told apart, and a quote holds only at its own offsets.
MANY_TWINS = 20
# Bounds the work on a sentence that is repeated without end.
_MOST_TRIED = 3000
_MOST_EDGES_TRIED = 60
# Emphasis and quotation marks that may have been put around a quote.
_EDGE_SLACK = 4
_FRAME_LETTERS = 80


def holders(page: Page, quote: str, context: Context, *, split_off: bool = False) -> list[Range]:
    """The places with the same words in the same context, in order."""
    tail, head = _frame(page, context)
    framed = cosmetic_matches(page, quote, tail, head)
    # A quote without letters has no skeleton, so exact matches are tried as well.
    # The skeleton has an index, and tells quickly where the quote is gone. Format 1's blanks out markup.
    is_gone = page.reading and page.skeleton.letters.find(page.letters(quote)) < 0
    exact = ((start, start + len(quote)) for start in occurrences("" if is_gone else page.text, quote))
    for places in (framed, islice(exact, _MOST_TRIED // 10)):
        holding = (place for place in places if not page.differences(context, *place, split_off=split_off))
        if found := list(islice(holding, MANY_TWINS)):
            return found
    return []


def lookalikes(page: Page, quote: str, context: Context) -> list[Range]:
    """The places under the same headings where the same context frames other words."""
    gaps = (gap for gap in _other_fillings(page, quote, context) if gap[0] < gap[1])
    return [page.skeleton.span(*gap) for gap in islice(gaps, MANY_TWINS)]


def was_cut_out(page: Page, quote: str, context: Context) -> bool:
    """Whether the text that stood before the quote now runs straight into the text that stood after it."""
    return any(first == last for first, last in _other_fillings(page, quote, context))


def _other_fillings(page: Page, quote: str, context: Context) -> Iterator[Range]:
    tail, head = _frame(page, context)
    skeleton, words = page.skeleton, page.letters("\n" + quote)
    letters, longest = skeleton.letters, 2 * len(words) + _FRAME_LETTERS
    for body in page.bodies_under(context.headings) if tail or head else []:
        first, last = map(skeleton.index, body)
        starts = (at + len(tail) for at in occurrences(letters, tail, first, last)) if tail else [first]
        for start in islice(starts, _MOST_TRIED):
            end = letters.find(head, start, min(last, start + longest + len(head))) if head else last
            if start <= end <= start + longest and not letters.startswith(words + head, start):
                yield start, end


def fit(page: Page, first: int, last: int, quote: str) -> Range | None:
    """The span around these letters of the skeleton that has the quote's wording, if there is one."""
    own = page.skeleton_of(quote)
    if not own.letters:
        return None
    lead, tail = own.span(0, len(own.letters))
    trail = len(quote) - tail
    left, right = page.skeleton.span(first, last)
    if left >= lead and page.text.startswith(quote, left - lead):
        return left - lead, left - lead + len(quote)
    floor, ceiling = page.skeleton.reach(first, last)
    starts = _nearest(range(max(floor, left - 2 * lead - _EDGE_SLACK), left + 1), left - lead)
    ends = _nearest(range(right, min(ceiling, right + 2 * trail + _EDGE_SLACK) + 1), right + trail)
    starts = [start for start in starts if not page.text[start].isspace()][:6]
    ends = [end for end in ends if not page.text[end - 1].isspace()]
    for end, start in islice(product(ends, starts), _MOST_EDGES_TRIED):
        if same_wording(quote, page.text[start:end]):
            return start, end
    return None


def _nearest(offsets: range, expected: int) -> list[int]:
    return sorted(offsets, key=lambda offset: abs(offset - expected))


def _frame(page: Page, context: Context) -> tuple[str, str]:
    return page.letters(context.before)[-_FRAME_LETTERS:], page.letters(context.after)[:_FRAME_LETTERS]


def cosmetic_matches(page: Page, quote: str, tail: str, head: str) -> Iterator[Range]:
    """Finds the quote's wording between the letters `tail` and `head`."""
    words = page.letters("\n" + quote)
    for at in islice(occurrences(page.skeleton.letters, tail + words + head), _MOST_TRIED if words else 0):
        if place := fit(page, at + len(tail), at + len(tail) + len(words), quote):
            yield place


def which_twin(found: list[Range], context: Context) -> Range | None:
    """The pinned one among today's holders. Order tells them apart only while their number is the same."""
    return (
        found[context.twin_index] if context.twin_index < len(found) == context.twins < MANY_TWINS else None
    )
