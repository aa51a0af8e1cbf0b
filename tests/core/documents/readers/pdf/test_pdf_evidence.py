import pytest

from goldspan import build_manifest
from tests.core.documents.readers.pdf.pdf_files import PROSE, Handbook, drawn, lines, rows, text
from tests.repository import item


def states(repo, old, new, *quotes):
    repo.write("corpus/a.pdf", old)
    repo.put(*(item(f"q{number}", quote, "a.pdf") for number, quote in enumerate(quotes)))
    repo.write("corpus/a.pdf", new)
    return {row["state"] for row in repo.resolve().values()}


def test_page_breaks_that_move_need_nobody(repo):
    rules = [
        [
            f"Rule {topic} {letter} allows {100 + n} EUR once the manager has approved the request."
            for letter in "ABCDE"
        ]
        for n, topic in enumerate(["rail", "air", "taxi", "hotel", "meal", "visa", "phone", "ferry", "gift"])
    ]
    body = [f"{PROSE} {PROSE}", *map(" ".join, rules)]
    old, new = (Handbook().paragraphs(*start, *body).data() for start in ([], ["This is checked. " * 20]))
    assert states(repo, old, new, *(sentence for rule in rules for sentence in rule)) == {"ok"}


def long_table(period):
    towns = [(f"Town {chr(65 + n)} and its region", f"{100 + n} EUR") for n in range(26)]
    return drawn(rows(("Country", f"Limit per {period}"), *towns), rows(*towns[:9], ("Poland", "95 EUR")))


def typed_table(currency):
    towns = [f"Town {chr(65 + n)} and its region overseas {100 + n}" for n in range(26)]
    return drawn(lines(f"Country Cap in {currency}", *towns, "Germany 140"))


def form(value):
    return drawn(text("Limit:"), annotations=[f"/Subtype/Widget/FT/Tx/T(a)/V({value})/Rect[200 690 300 712]"])


def stamped(words):
    page = text("Hotels", y=730, size=14) + text("The cap is 140 EUR.")
    return drawn(page + text(words, 100, 400, 50, turn=".7 .7 -.7 .7"))


@pytest.mark.parametrize(
    ("make", "old", "new", "quote", "state"),
    [
        (long_table, "night", "week", "Poland 95 EUR", "review"),
        (typed_table, "EUR", "USD", "Germany 140", "review"),
        (form, 140, 120, "Limit:", "review"),
        (stamped, "INTERNAL", "SUPERSEDED", "The cap is 140 EUR.", "review"),
        (stamped, "INTERNAL", "VOID", "The cap is 140 EUR.", "review"),
        (stamped, "INTERNAL", "CANCELLED", "The cap is 140 EUR.", "review"),
        (stamped, "INTERNAL", "COPY", "The cap is 140 EUR.", "ok"),
    ],
)
def test_what_governs_a_quote_from_afar(repo, make, old, new, quote, state):
    assert states(repo, make(old), make(new), quote) == {state}


def test_the_manifest_names_the_file_and_page_that_cannot_be_decoded(repo):
    repo.write("corpus/a.pdf", drawn(text("\x01\x02\x03", font="unmapped")))
    (warning,) = build_manifest(repo.root).warnings
    assert warning.file == "corpus/a.pdf"
    assert "page 1 cannot be decoded" in str(warning)
