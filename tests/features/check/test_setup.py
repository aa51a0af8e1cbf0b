"""Settings that protect nothing, lost scopes, and the ways around a locked holdout."""

import pytest

from tests.repository import item

QUOTE = "Lodging in Germany is capped at 140 EUR per night."


def found(repo, *arguments):
    findings = repo.goldspan("check", *arguments, "--format", "json", code=None).json["findings"]
    return {finding["code"]: finding for finding in findings}


@pytest.mark.parametrize("base", [(), ("--base", "main")])
def test_what_matches_nothing_is_an_error_only_for_a_confidential_scope(library, base):
    library.configure(access={"scopes": {"board/**": ["board"], "corpus/hr/**": ["hr"]}})
    library.commit()
    assert found(library, *base)["setting-unmatched"]["severity"] == "warning"
    library.configure(access={"confidential": ["Board"]})
    assert "Did you mean `board`" in library.goldspan("check", *base, code=1).out


@pytest.mark.parametrize(
    ("name", "sidecar", "lost"),
    [
        ("pay.md", None, True),
        ("pay.txt", None, True),
        ("board/fees.md", None, False),
        ("pay.md", "[]", False),
    ],
)
def test_a_rename_must_keep_the_scopes_or_state_others(library, name, sidecar, lost):
    library.commit()
    library.write(f"corpus/{name}", library.read("corpus/board/pay.md") + "\nOne more line.\n")
    library.write("corpus/unrelated.md", "The canteen opens at eight on every working day of the year.\n")
    (library.root / "corpus/board/pay.md").unlink()
    if sidecar:
        library.write(f"corpus/{name}.meta.yaml", f"scopes: {sidecar}\n")
    finding = found(library, "--base", "main").get("scopes-lost", {})
    assert finding.get("file") == (f"corpus/{name}" if lost else None)


def test_a_date_that_would_stop_dvc_is_named(library):
    library.write("params.yaml", library.read("params.yaml") + "ours:\n  since: [2026-06-01]\n")
    assert found(library)["bare-date"]["line"] == library.read("params.yaml").count("\n")
    assert "Put it in quotes" in library.goldspan("repro", code=2).err


@pytest.mark.parametrize(
    ("question", "leaks"),
    [("what is the cap  for C++ staff", True), ("What is the cap for C# staff?", False)],
)
def test_distinct_from_does_not_excuse_the_same_question(library, question, leaks):
    library.put(item("held", QUOTE, "travel.md", question="What is the cap for C++ staff?"), split="holdout")
    library.put(item("copy", QUOTE, "travel.md", question=question, distinct_from=["held"]))
    assert ("leak-question" in found(library)) == leaks


def test_a_leak_names_the_item_that_bridges_the_sides(library):
    library.put(item("trains", QUOTE, "travel.md"), split="holdout", pin=False)
    library.put(item("hotels", QUOTE, "travel.md"), pin=False)
    library.put(item("both", QUOTE, "travel.md", derived_from=["trains", "hotels"]), split="inbox")
    assert "through `both` (inbox)" in found(library)["leak-lineage"]["message"]


def test_every_command_that_changes_a_locked_holdout_says_so(library):
    library.put(item("held", QUOTE, "travel.md"), split="holdout")
    library.commit()
    library.goldspan("lock", "v1")
    library.replace("corpus/travel.md", "# Travel\n\n", "# Travel\n\n\n")
    assert "holdout-changed" not in library.goldspan("fmt").err
    library.goldspan("export", "table", "items.csv", "--holdout")
    library.replace("items.csv", "As stated.", "140 EUR.")
    library.write_rows("new.jsonl", [{"id": "new", "question": "How much?", "quote": QUOTE}])
    library.replace("corpus/travel.md", "Breakfast is extra", "Breakfast is included")
    for command, changed in [
        ("import table items.csv", "held"),
        ("import table new.jsonl --split holdout", "new"),
        ("review decide held --retire", "held"),
    ]:
        assert (
            f"v1 locks the holdout, and this changed `{changed}` in" in library.goldspan(*command.split()).err
        )


def test_locked_evidence_cannot_be_pointed_at_another_document(library):
    library.put(item("held", QUOTE, "travel.md"), split="holdout")
    library.commit()
    library.goldspan("lock", "v1")
    library.commit()
    library.write("corpus/old.md", f"# Rules of 2019\n\n{QUOTE}\n")
    library.put(item("held", QUOTE, "old.md"), split="holdout")
    assert "holdout-changed" in found(library, "--base", "main")
    library.goldspan("verify", "--items-only", code=1)


def test_a_contact_from_the_evidence_is_no_personal_data(library):
    library.write("corpus/events.md", "Write to events@example.com to book a room.\n")
    quote = "Write to events@example.com to book a room."
    library.put(item("quoted", quote, "events.md", ground_truth_answer="Write to events@example.com."))
    assert "personal-data" not in found(library)
    library.put(item("other", quote, "events.md", ground_truth_answer="Write to rooms@example.com."))
    assert found(library)["personal-data"]["item_id"] == "other"


def test_the_log_says_that_github_marks_only_ten_findings(library):
    library.put(*(item(f"none-{number}") for number in range(11)), pin=False)
    assert "marks only 10 errors" in library.goldspan("check", "--format", "github", code=1).out
