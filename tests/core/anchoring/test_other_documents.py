import pytest

from tests.core.anchoring.documents import anchor
from tests.core.anchoring.test_verdicts import POLICY, QUOTE

EDITED = POLICY.replace("140", "120")
HOTELS = POLICY[POLICY.index("## Hotels") : POLICY.index("## Trains")]


@pytest.mark.parametrize(
    ("new", "verdict", "doc_id"),
    [
        ({"hr/trips.md": POLICY}, "moved", "hr/trips.md"),
        ({"trips.md": POLICY.replace("in G", "in\nG")}, "cosmetic", "trips.md"),
        ({"hotels.md": HOTELS[1:], "rest.md": POLICY.replace(HOTELS, "")}, "moved", "hotels.md"),
        ({"trips.md": EDITED}, "edited", "trips.md"),
        ({"policy.md": EDITED, "archive/policy.md": POLICY}, "edited", "policy.md"),
        ({"policy.md": POLICY.replace(HOTELS, ""), "archive.md": POLICY}, "deleted", "archive.md"),
        ({"policy-2027.md": EDITED, "archive/policy.md": POLICY}, "ambiguous", "policy-2027.md"),
        (
            {"new.md": EDITED.replace("Travel policy", "Trips"), "old/policy.md": POLICY},
            "ambiguous",
            "new.md",
        ),
        ({"new.md": POLICY.replace("Keep", "Not in May. Keep"), "old.md": POLICY}, "ambiguous", "new.md"),
        ({"a.md": POLICY, "b.md": POLICY}, "ambiguous", "a.md"),
        ({"other.md": "# Other\n\nNothing of the kind.\n"}, "deleted", None),
    ],
)
def test_a_passage_is_followed_but_never_passed_on_a_copy(new, verdict, doc_id):
    found = anchor(POLICY, new, QUOTE)
    assert (found.verdict, found.place and found.place.doc_id) == (verdict, doc_id)


def test_a_copy_that_was_always_there_is_not_the_original_moved():
    old = {"policy.md": POLICY, "copy.md": POLICY}
    assert anchor(old, {"copy.md": POLICY}, QUOTE).verdict == "deleted"
    assert not anchor(old, {"moved/copy.md": POLICY}, QUOTE).holds
    for new in ({"copy.md": POLICY, "trips.md": POLICY}, {"x/copy.md": POLICY, "x/policy.md": POLICY}):
        found = anchor(old, new, QUOTE)
        assert (found.verdict, found.place.doc_id) == ("moved", max(new))


def test_a_sibling_that_was_always_there_is_not_a_later_edition():
    interns = EDITED.replace("Travel policy", "Travel policy for interns")
    old = {"policy.md": POLICY, "interns.md": interns}
    assert anchor(old, {"hr/staff.md": POLICY, "hr/interns.md": interns}, QUOTE).verdict == "moved"


@pytest.mark.parametrize("others", [20, 60])
def test_boilerplate_is_followed_into_a_renamed_file_by_its_title(others):
    rest = {f"country-{n}.md": POLICY.replace("Travel policy", f"Country {n}") for n in range(others)}
    found = anchor(rest | {"policy.md": POLICY}, rest | {"trips.md": POLICY}, QUOTE)
    assert (found.verdict, found.place.doc_id) == ("moved", "trips.md")
    assert not anchor(rest | {"policy.md": POLICY}, rest, QUOTE).holds
    assert not anchor(rest | {"policy.md": POLICY, "x.md": POLICY}, rest | {"x.md": POLICY}, QUOTE).holds
