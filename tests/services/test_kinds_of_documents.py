"""reST, AsciiDoc, CSV and JSON in a real repository."""

import json
import re

import pytest

from tests.repository import item

QUESTION, ANSWER = "What is the hotel cap?", "The cap is 140 EUR per night."
NEW_KINDS = {
    "faq.csv": f"question,answer\n{QUESTION},{ANSWER}\n",
    "faq.tsv": f"question\tanswer\n{QUESTION}\t{ANSWER}\n",
    "faq.json": json.dumps([{"question": QUESTION, "answer": ANSWER}]),
    "faq.jsonl": json.dumps({"question": QUESTION, "answer": ANSWER}),
    "guide.asciidoc": f"= {QUESTION}\n\n{ANSWER}\n",
}
BETWEEN = "Book a standard single room through the travel portal well before you leave. " * 4


def waiting(repo):
    return repo.goldspan("review", "list").out


@pytest.mark.parametrize("name", NEW_KINDS)
def test_a_new_kind_is_cited_and_its_changes_show(repo, name):
    repo.write(f"corpus/{name}", NEW_KINDS[name])
    repo.goldspan("add", "--id", "lodging", "-q", "Hotel cap?", "-a", "140 EUR", "--quote", ANSWER)
    assert repo.items("inbox")["lodging"]["evidence"][0]["doc_id"] == name
    assert "lodging" not in waiting(repo)
    repo.replace(f"corpus/{name}", "hotel", "taxi")
    assert "lodging" in waiting(repo)


def test_changed_headings_of_rest_and_asciidoc_go_to_review(repo):
    rest = f"Travel\n======\n\nGermany\n~~~~~~~\n\n{BETWEEN}\n\nOne cap.\n\n"
    rest += f"In Germany\n----------\n\n{BETWEEN}\n\nTwo."
    repo.write("corpus/a.rst", rest)
    repo.write("corpus/a.adoc", f"= Travel\n\n== Taxis in Germany\n\n{BETWEEN}\n\nThree caps.")
    repo.put(
        item("i1", "One cap.", "a.rst"), item("i2", "Two.", "a.rst"), item("i3", "Three caps.", "a.adoc")
    )
    for name in ("a.rst", "a.adoc"):
        repo.replace(f"corpus/{name}", "Germany", "Austria")
    assert set(re.findall(r"\bi\d\b", waiting(repo))) == {"i1", "i2", "i3"}


def test_metadata_is_never_a_document(repo):
    for name in (
        "a.json",
        "a.json.meta.json",
        "gone.md.meta.json",
        "a.json.META.JSON",
        "a.json.metadata.json",
    ):
        repo.write(f"corpus/{name}", "{}")
    corpus = repo.project.corpus
    assert corpus.doc_ids == ["a.json"]
    assert "a.json.metadata.json" in corpus.unsupported
    assert "gone.md.meta.json" not in corpus.unsupported


def test_format_1_skips_the_new_kinds(repo):
    for name, text in NEW_KINDS.items():
        repo.write(f"corpus/{name}", text)
    repo.write("params.yaml", repo.read("params.yaml").replace("format_version: 2", "format_version: 1"))
    assert repo.project.corpus.doc_ids == []
    assert sorted(repo.project.corpus.unsupported) == sorted(NEW_KINDS)
