"""Finding quotes whose document is not known."""

from collections.abc import Sequence
from itertools import islice

from goldspan.core.anchoring.matches import same_words
from goldspan.core.anchoring.page import Documents, Page
from goldspan.core.anchoring.pinning import pages_for
from goldspan.core.anchoring.seen_page import SeenPage
from goldspan.core.anchoring.shortlist import shortlists
from goldspan.core.documents.readers import markdown
from goldspan.core.model.chunk import Place
from goldspan.core.model.evidence import Span
from goldspan.core.text.normalize import letters_and_numbers

_PLACES_PER_DOCUMENT = 10


def find_quotes(quotes: Sequence[str], documents: Documents) -> list[list[Place]]:
    """Each quote's places, from one pass over the corpus. A very common quote gets only some."""
    spans = [Span.model_construct(doc_id="", quote=quote) for quote in quotes]
    found: list[list[Place]] = [[] for _ in quotes]
    for page, numbers in pages_for(spans, shortlists(spans, documents), documents):
        for number in numbers:
            places = islice(same_words(page, quotes[number]), _PLACES_PER_DOCUMENT)
            found[number] += (Place(page.doc_id, *place) for place in places)
    return found


def snippet_page(doc_id: str, text: str) -> Page:
    """Prepares a part of a document on its own."""
    return SeenPage(doc_id, markdown.parse(text))


def quoted_place(passage: Place, text: str, quote: str) -> Place | None:
    """Where a model's quote first stands in a passage's `text`. Only spacing and typography may differ."""
    if not letters_and_numbers(quote):
        return None
    doc_id, start, _ = passage
    found = next(same_words(snippet_page(doc_id, text), quote.strip()), None)
    return found and Place(doc_id, start + found[0], start + found[1])
