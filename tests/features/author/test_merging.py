"""Two branches at once, merged by real git."""

import subprocess

import pytest

from tests.features.check.helpers import DEV, INBOX, RECEIPTS, branch, check, codes, edit, remove

REVIEWS = "testsets/main/reviews.jsonl"


def merge(repo, one, other):
    """Makes each change on a branch, merges both into main, and says whether git was content."""
    for name, change in (("one", one), ("other", other)):
        branch(repo, name)
        change()
    repo.commit()
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--quiet", "one")
    return (
        subprocess.run(["git", "merge", "--no-edit", "other"], cwd=repo.root, capture_output=True).returncode
        == 0
    )


def test_two_concurrent_additions_merge_with_plain_git(example):
    example.git("config", "--remove-section", "merge.goldspan")

    def add(question):
        example.goldspan(
            "add", "-q", question, "-a", "Declare it.", "--quote", RECEIPTS["evidence"][0]["quote"]
        )
        example.goldspan("split")
        check(example, "--base", "main", code=0)

    assert merge(example, lambda: add(RECEIPTS["question"]), lambda: add("发票弄丢了还有救吗？"))
    assert example.read(INBOX) == ""
    assert check(example, code=0)["items"] == 64


def test_the_driver_merges_neighbours_and_fields(example):
    def one():
        example.put(RECEIPTS | {"id": "zz1"})
        edit(example, "dental", notes="From one.")
        remove(example, "ambulance")

    def other():
        example.put(RECEIPTS | {"id": "zz2"})
        edit(example, "dental", difficulty="hard")

    assert merge(example, one, other)
    items = example.items()
    assert (items["dental"]["notes"], items["dental"]["difficulty"]) == ("From one.", "hard")
    assert {"zz1", "zz2", "ambulance"} & set(items) == {"zz1", "zz2"}
    check(example, code=0)


@pytest.mark.parametrize(
    "other",
    [
        lambda repo: edit(repo, "dental", notes="From the other."),
        lambda repo: remove(repo, "dental"),
        lambda repo: repo.replace(DEV, '{"id": "dental"', '{broken "id": "dental"'),
    ],
)
def test_a_true_conflict_keeps_both_sides_between_markers(example, other):
    assert not merge(example, lambda: edit(example, "dental", notes="From one."), lambda: other(example))
    assert example.read(DEV).count("<<<<<<<") == 1
    assert "From one." in example.read(DEV)
    assert "merge-marker" in codes(check(example, code=1))


def test_reviews_of_one_item_are_all_kept(example):
    rows = [{"item_id": "dental", "by": name} for name in ("first", "second")]
    assert merge(
        example, lambda: example.write_rows(REVIEWS, rows[:1]), lambda: example.write_rows(REVIEWS, rows[1:])
    )
    assert sorted(example.rows(REVIEWS), key=str) == rows


def test_a_conflict_names_the_field(example):
    assert not merge(
        example,
        lambda: edit(example, "dental", notes="One.", tags=["kept"]),
        lambda: edit(example, "dental", notes="Other."),
    )
    assert "<<<<<<< ours (the branches differ in 'notes')\n" in example.read(DEV)


@pytest.mark.parametrize("broken", [(" -P -m", "-gone -P -m"), ("-m goldspan", "-m uninstalled")])
def test_a_driver_that_cannot_start_leaves_markers(example, broken):
    driver = example.git("config", "merge.goldspan.driver").strip()
    example.git("config", "merge.goldspan.driver", driver.replace(*broken))
    assert not merge(
        example, lambda: example.put(RECEIPTS | {"id": "zz1"}), lambda: example.put(RECEIPTS | {"id": "zz2"})
    )
    assert all(text in example.read(DEV) for text in ("<<<<<<<", '"zz1"', '"zz2"'))
