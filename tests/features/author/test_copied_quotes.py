"""What a person copies from the rendered page pins, with or without `--doc`."""

import pytest

LINKED = "Book hotels in the [travel portal](https://portal.example.com) before you leave."
LISTED = "Taxis are paid when:\n\n- the ride is late;\n- you carry equipment."
RADICALS = "⻓途⻋费须经部⻔负责⼈审批，以⼈⺠币结算。"


def added(repo, *arguments):
    name = f"q{len(repo.items('inbox'))}"
    repo.goldspan("add", "--id", name, "-q", f"{name}?", "-a", "Yes", "--quote", *arguments)
    return repo.items("inbox")[name]["evidence"][0]["quote"]


@pytest.mark.parametrize("format_version", [1, 2])
@pytest.mark.parametrize(
    ("doc_id", "copied", "stored"),
    [
        ("hotels.md", "Book hotels in the travel portal before you leave.", LINKED),
        ("hotels.md", "Taxis are paid when:\nthe ride is late;\nyou carry equipment.", LISTED),
        ("policy.txt", "长途车费须经部门负责人审批，以人民币结算。", RADICALS),
        ("policy.txt", "负责人审批", "负责⼈审批"),
        ("policy.txt", "每晚500元", "每晚５００元"),
    ],
)
def test_a_copied_sentence_is_stored_as_the_documents_own_text(repo, format_version, doc_id, copied, stored):
    repo.replace("params.yaml", "format_version: 2", f"format_version: {format_version}")
    repo.write("corpus/hotels.md", f"{LINKED}\n\n{LISTED}\n")
    repo.write("corpus/policy.txt", f"住宿费每晚５００元。\n\n{RADICALS}\n")
    assert added(repo, copied) == added(repo, copied, "--doc", doc_id) == stored


def test_a_sentence_with_a_role_of_rest_pins(repo):
    repo.write("corpus/meals.rst", text := "Claim meals on the :doc:`expense form <forms>` within 30 days.")
    assert added(repo, "Claim meals on the expense form within 30 days.") == text


def test_a_row_copied_from_word_pins(repo):
    document = pytest.importorskip("docx").Document()
    rows = [("Country", "Limit", "Zone"), ("Poland", "95 EUR", "Zone A")]
    for row, texts in zip(document.add_table(2, 3).rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.save(repo.root / "corpus/limits.docx")
    assert added(repo, "Poland\t95 EUR\tZone A") == "Poland | 95 EUR | Zone A"


@pytest.mark.parametrize("where", [(), ("--doc", "hotels.md")])
def test_a_quote_that_is_not_there_shows_the_nearest_passage(repo, where):
    repo.write("corpus/hotels.md", LINKED)
    quote = "Book hotels in the travel portal after you leave."
    done = repo.goldspan("add", "-q", "When?", "-a", "Later", "--quote", quote, *where, code=2)
    assert '(hotels.md, line 1), which has "before" for "after"' in done.err


def test_a_sentence_that_its_document_repeats_is_proposed_in_a_draft(repo):
    repo.write("corpus/a.md", "# Germany\n\nThe cap is 140 EUR.\n\n# France\n\nThe cap is 140 EUR.\n")
    repo.write("items.csv", "id,question,answer,document,quote\ncap,Cap?,140 EUR,a.md,The cap is 140 EUR.\n")
    done = repo.goldspan("import", "table", "items.csv")
    row = repo.items("inbox")["cap"]
    assert (row["status"], [span["start_char"] for span in row["evidence"]]) == ("draft", [11])
    assert "appears in several places (a.md at 11, a.md at 42)" in done.out + done.err
