"""Where in the corpus the plain texts that a system retrieved stand."""

from collections.abc import Sequence

from goldspan.core.anchoring.page import Documents
from goldspan.core.anchoring.skeleton import bare
from goldspan.core.matching.search import find_quotes
from goldspan.core.model.chunk import Place
from goldspan.core.text.sentences import sentence_spans

# White space and markup that may stand between two sentences of one passage.
_LONGEST_GAP = 200


def place_texts(texts: Sequence[str], documents: Documents) -> dict[str, list[Place]]:
    """Each text's places. Systems add titles and the like, so failing the whole, its parts are placed.

    Only equal wording counts: a passage from an index that still says "30 days" is not today's "90 days".
    """
    places: dict[str, list[Place]] = {}
    parts = {text: [text.strip()] for text in texts}
    for cut in (_whole, _lines, _sentences):
        for text, own in parts.items():
            parts[text] = [piece for part in own for piece in ([part] if places.get(part) else cut(part))]
        if wanted := sorted({part for own in parts.values() for part in own} - places.keys()):
            places |= zip(wanted, [list(m.places) for m in find_quotes(wanted, documents)], strict=True)
    return {
        text: places[text.strip()] or _stretches([places[part] for part in own], len(text), documents)
        for text, own in parts.items()
    }


def _whole(text: str) -> list[str]:
    return [text]


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if bare(line)]


def _sentences(line: str) -> list[str]:
    return [line[start:end] for start, end in sentence_spans(line) if bare(line[start:end])]


def _stretches(parts: list[list[Place]], reach: int, documents: Documents) -> list[Place]:
    """Runs of sentences that stand together, longest first, all within `reach` of the longest."""
    ends: dict[tuple[str, int], Place] = {}
    previous: list[Place] = []
    for places in parts:
        previous = [_joined(previous, place, documents) for place in places]
        ends |= {place[:2]: place for place in previous}
    found = sorted(ends.values(), key=lambda place: place.start_char - place.end_char)
    return [
        place
        for place in found
        if place.doc_id == found[0].doc_id and abs(place.start_char - found[0].start_char) <= reach
    ]


def _joined(before: list[Place], place: Place, documents: Documents) -> Place:
    for doc_id, start, end in before:
        near = doc_id == place.doc_id and 0 <= place.start_char - end <= _LONGEST_GAP
        if near and not bare(documents.text(doc_id)[end : place.start_char]):
            return Place(doc_id, start, place.end_char)
    return place
