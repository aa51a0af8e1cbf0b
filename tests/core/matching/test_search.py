import random

import pytest

from goldspan.core.anchoring.memory import MemoryCorpus
from goldspan.core.documents.numbering import with_typed_structure
from goldspan.core.documents.readers import markdown
from goldspan.core.matching.search import Wanted, find_passages, find_quotes


def library(**texts):
    return MemoryCorpus({name: with_typed_structure(markdown.parse(text)) for name, text in texts.items()})


def said(corpus, places):
    return [corpus.text(doc_id)[start:end] for doc_id, start, end in places]


def stretches(corpus, text, doc_id=None):
    [match] = find_passages([Wanted(text, doc_id)], corpus)
    return match, sorted(said(corpus, [stretch.places[0] for stretch in match.body]))


@pytest.mark.parametrize(
    ("written", "copied"),
    [
        ("Book in the [travel portal](https://here.example/a) here.", "Book in the travel portal here."),
        ("Book in the travel portal here.", "Book in the [travel portal](https://example.org) here."),
        ("See [a](x.md), [b](y.md) or [c](z.md).", "See a, b or c."),
        ("Paid when:\n\n- it is late;\n- you carry tools.", "Paid when:\n• it is late;\n• you carry tools."),
        ("Steps:\n\n1. Book it.\n1. Pay it.", "Steps: 1. Book it. 2. Pay it."),
        ("Steps:\n\n1. Book it.\n2. Pay it.", "Steps: Book it. Pay it."),
        ("The **finance** officer signs.", "THE ﬁnance oﬃ\u00adcer signs."),
        ("Caf&eacute; costs <b>5</b> EUR.", "Café costs 5 EUR."),
        ("⻓途⻋费须经部⻔负责⼈审批，以⼈⺠币结算。", "长途车费须经部门负责人审批，以人民币结算。"),
        ("每晚５００．５元", "每晚500.5元"),
        ("The cap is ~~30~~ 90 days.", "The cap is 90 days."),
    ],
)
def test_a_copy_is_placed_at_the_documents_own_text(written, copied):
    corpus = library(a=f"Opening words.\n\n{written}\n\nClosing words.\n", b="Nothing of the kind.")
    for match in find_quotes([copied, Wanted(copied, "a")], corpus):
        assert said(corpus, match.places) == [written]


@pytest.mark.parametrize(
    ("written", "other"),
    [
        ("1.5 days", "15 days"),
        ("1,5 days", "15 days"),
        ("1-5 days", "15 days"),
        ("-5 degrees", "5 degrees"),
        ("$50", "€50"),
        ("≥ 5 days", "≤ 5 days"),
        ("< 5 days", "> 5 days"),
        ("**300**", "30"),
        ("~~30~~ 90", "30"),
        ("not five days", "five days"),
        ("five days", "not five days"),
    ],
)
def test_another_amount_is_never_placed(written, other):
    corpus = library(a=f"The limit that holds for every journey is {written}.\n")
    text = f"The limit that holds for every journey is {other}."
    assert not find_quotes([text], corpus)[0].places
    assert find_passages([Wanted(text)], corpus)[0].share == 0


def test_a_miss_names_the_nearest_passage_and_what_differs():
    corpus = library(
        a="# Claims\n\nClaims are due within [30 days](d.md) of the trip. Ask early.\n", b="Other."
    )
    [match] = find_quotes(["Claims are due within 90 days of the trip."], corpus)
    assert (match.miss.place.doc_id, match.miss.line, match.miss.differences) == ("a", 3, (("90", "30"),))
    assert match.miss.words == "Claims are due within 30 days of the trip"


def test_furniture_in_the_middle_of_a_sentence_is_stepped_over():
    document = markdown.parse("Claims are due within thirty days of the trip.")
    corpus = MemoryCorpus({"a": document._replace(furniture=("Acme handbook", "Page 1 of 9"))})
    [match] = find_quotes(
        ["Claims are due within\nPage 3 of 9\nACME Handbook\nthirty days of the trip."], corpus
    )
    assert said(corpus, match.places) == [document.text]


FIRST, SECOND = "Everyone who travels must keep all receipts.", "The canteen closes early on Fridays."
CAP = "Hotels in Germany are capped at 140 EUR for each night of the stay."
POLICY = f"# Travel and expenses\n\n{FIRST} {CAP} Breakfast is not included.\n\nFiller text.\n\n{SECOND}\n"


def test_distant_chunks_are_placed_as_stretches_even_across_documents():
    corpus = library(a=POLICY, b="Trains are booked in second class only.")
    match, found = stretches(corpus, f"{SECOND} {FIRST} Trains are booked in second class only.")
    assert (match.share, found) == (1, [FIRST, SECOND, "Trains are booked in second class only."])


def test_a_heading_put_before_a_chunk_is_no_stretch_of_its_own():
    match, found = stretches(library(a=POLICY), f"Travel and expenses\n{SECOND}")
    assert (match.share, found) == (1, [SECOND])


@pytest.mark.parametrize(
    "stale", [CAP.replace("140", "120"), CAP.replace("140 ", "\n120 "), CAP[:-1] + " at most."]
)
def test_a_sentence_that_says_something_else_earns_nothing(stale):
    match, found = stretches(library(a=POLICY), f"{FIRST} {stale} Breakfast is not included.")
    assert found == ["Breakfast is not included.", FIRST] and 0.4 < match.share < 0.6


def test_a_named_document_comes_before_its_copies():
    corpus = library(a=POLICY, b=POLICY)
    for name, holders in ((None, ["a", "b"]), ("b", ["b"]), ("gone", ["a", "b"])):
        assert [place.doc_id for place in stretches(corpus, CAP.lower(), name)[0].places] == holders


def test_only_documents_that_may_hold_a_text_are_parsed():
    corpus, parsed = library(a=POLICY, **{f"d{n}": f"Note {n} is about parking." for n in range(50)}), []
    read = corpus.document
    corpus.document = lambda doc_id: parsed.append(doc_id) or read(doc_id)
    assert find_quotes([CAP.upper()], corpus)[0].places and parsed == ["a"]


WORDS = ["the", "supplier", "pays", "within", "days", "claim", "office", "等待期", "保险", "30", "2.5", "EUR"]
STYLES = ["{}"] * 6 + ["**{}**", "[{}](https://example.org/the/claim)", "<span>{}</span>", "`{}`", "{},"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_any_passage_is_found_in_its_document_however_many_near_copies_exist(seed):
    chosen = random.Random(seed)
    template = [chosen.choice(WORDS) for _ in range(60)]
    styles = [chosen.choice(STYLES) for _ in template]
    words = {f"d{n}": list(template) for n in range(chosen.choice([3, 40, 120]))}
    for own in words.values():
        own[chosen.randrange(60)] = str(chosen.randrange(1000))
    corpus = library(**{name: "So " + " ".join(map(str.format, styles, own)) for name, own in words.items()})
    cases = []
    for name in chosen.choices(list(words), k=12):
        text, first, start = corpus.text(name), chosen.randrange(59), chosen.randrange(300)
        cases.append((name, " ".join(words[name][first : first + chosen.randint(1, 30)]).upper()))
        cases.append((name, text[start : start + chosen.randint(8, 200)].strip()))
    for (name, text), match in zip(
        cases, find_passages([Wanted(text) for _, text in cases], corpus), strict=True
    ):
        is_cut = text[0].isdigit() or text[-1].isdigit() or "." in text[0] + text[-1]
        # A text that cuts a number here is rather taken from a copy in which it cuts none.
        assert name in {place.doc_id for place in match.places} or (is_cut and match.places), text


PIECES = [
    *WORDS,
    *"[]()<>*`|#.,-~\n 。ﬁ½ß",
    "\n\n",
    "\n1. ",
    "](a.md)",
    "&amp;",
    "~~",
    "<!-- a -->",
    "[^1]",
    ". The ",
]


@pytest.mark.parametrize("seed", range(4))
def test_damaged_copies_of_odd_documents_give_sound_places(seed):
    chosen = random.Random(seed)
    for _ in range(40):
        pieces = chosen.choices(PIECES, k=chosen.randrange(80))
        corpus = library(a="".join(pieces), b="")
        copy = pieces[chosen.randrange(40) :]
        text = "".join(chosen.choice(PIECES) if chosen.random() < 0.08 else piece for piece in copy) or "?"
        for match in (
            *find_quotes([text, Wanted(text, "b")], corpus),
            *find_passages([Wanted(text)], corpus),
        ):
            assert 0 <= match.share <= 1 and bool(match.share) == bool(match.stretches)
            assert all(
                0 <= start < end <= len(corpus.text("a"))
                for one in match.stretches
                for _, start, end in one.places
            )
