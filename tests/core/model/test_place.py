import random

from goldspan.core.model.chunk import Place


def characters(*places):
    return {(doc_id, at) for doc_id, start, end in places for at in range(start, end)}


def test_arithmetic_agrees_with_sets_of_characters():
    draw = random.Random(0)
    for _ in range(300):
        places = [Place(draw.choice("ab"), *sorted(draw.choices(range(20), k=2))) for _ in range(5)]
        assert places[0].overlap(places[1]) == len(characters(places[0]) & characters(places[1]))
        assert Place.covered(places) == len(characters(*places))
        assert characters(*Place.merged(places)) == characters(*places)
