"""Where in the corpus the plain texts that a system retrieved stand."""

from collections.abc import Sequence
from itertools import islice

from goldspan.anchoring.lookup import find_quotes
from goldspan.anchoring.page import Documents
from goldspan.anchoring.skeleton import bare
from goldspan.model.chunk import Place
from goldspan.text.sentences import sentence_spans

# White space and markup that may stand between two sentences of one passage.
_LONGEST_GAP = 200


def place_texts(texts: Sequence[str], documents: Documents) -> dict[str, list[Place]]:
    """Each text's places. Systems add titles and the like, so failing the whole, the longest part is placed.

    Only equal wording counts: a passage from an index that still says "30 days" is not today's "90 days".
    """
    found = dict(zip(texts, find_quotes([text.strip() for text in texts], documents), strict=True))
    parts = {text: _sentences(text) for text, places in found.items() if not places}
    wanted = sorted({part for own in parts.values() for part in own})
    places_of = dict(zip(wanted, find_quotes(wanted, documents), strict=True))
    for text, own in parts.items():
        found[text] = _longest_stretches([places_of[part] for part in own], documents)
    return found


def _sentences(text: str) -> list[str]:
    parts = (line[start:end] for line in text.split("\n") for start, end in sentence_spans(line))
    return [part for part in parts if bare(part)]


def _longest_stretches(parts: list[list[Place]], documents: Documents) -> list[Place]:
    stretches: list[Place] = []
    previous: list[Place] = []
    for places in parts:
        previous = [_joined(previous, place, documents) for place in places]
        stretches += previous
    longest = max((place.end_char - place.start_char for place in stretches), default=0)
    return list(islice((place for place in stretches if place.end_char - place.start_char == longest), 100))


def _joined(before: list[Place], place: Place, documents: Documents) -> Place:
    for doc_id, start, end in before:
        near = doc_id == place.doc_id and 0 <= place.start_char - end <= _LONGEST_GAP
        if near and not bare(documents.text(doc_id)[end : place.start_char]):
            return Place(doc_id, start, place.end_char)
    return place
