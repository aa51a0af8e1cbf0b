"""However an item gets its evidence, a later document that contradicts it is found without a `fmt`."""

import pytest

from tests.features.prelabel.test_prelabel import CAP, QUESTION, grading


def by_bad_case(repo):
    repo.goldspan("badcase", "-q", QUESTION, "-w", "200 EUR", "-a", "140 EUR", "--quote", CAP)


def by_prelabel(repo):
    repo.configure(prelabel={"judge": "llm", "spot_check": 0})
    repo.put({"id": "cap", "question": QUESTION}, split="inbox")
    with grading({CAP: 0.95}):
        repo.goldspan("prelabel")


def by_sheet(repo):
    repo.put({"id": "cap", "question": QUESTION, "status": "draft"}, split="inbox")
    repo.goldspan("export", "table", "items.csv")
    repo.replace("items.csv", f"{QUESTION},,,", f"{QUESTION},140 EUR,{CAP},")
    repo.replace("items.csv", ",draft,", ",ready,")
    repo.goldspan("import", "table", "items.csv")


@pytest.mark.parametrize("add", [by_bad_case, by_prelabel, by_sheet])
def test_a_conflict_is_found(library, add):
    add(library)
    library.goldspan("fmt", "--check")
    library.write("corpus/travel-new.md", library.read("corpus/travel.md").replace("140", "120"))
    [row] = library.resolve().values()
    assert row["state"] == "review"
