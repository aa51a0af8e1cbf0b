"""A team moves from a real Argilla to a real Label Studio, with a batch half done."""

import pytest

from tests.features.review.team import RAIL, REVIEWS, furnish, prelabel, queue, quotes, raise_cap, review

# Of the two servers, Argilla is the quicker to start a second time.
pytestmark = pytest.mark.xdist_group("label_studio")


def test_a_switch_of_platform_loses_no_judgment(repo, argilla_site, label_studio_site):
    old, new, team = argilla_site, label_studio_site, furnish(repo)
    roster = {
        name: {"argilla": old.user(name), "label_studio": new.user(name)}
        for name in ("annotator1", "annotator2")
    }
    team.configure(review=old.settings | {"roster": roster})
    prelabel(team, "q")
    raise_cap(team)
    review(team, "push")
    old.answer("annotator1", "hotel", "C1", holds="no", new_answer="Up to 150 EUR.")
    review(team, "pull")
    old.answer("annotator1", "q", "C3")  # It is not pulled before the switch.

    # `review.workspace` names the workspace on both platforms.
    new.workspace = old.workspace
    team.configure(review=new.settings)
    review(team, "push")
    assert sorted(record.ticket.item_id for record in new.records()) == ["hotel", "q"]
    assert all("annotator1" in new.shown(record)["dispute"] for record in new.records())
    with old.down():
        assert "Answers given there are not counted" in review(team, "pull").out
    new.answer("annotator2", "hotel", "C1", holds="no", new_answer="Up to 150 EUR.")
    new.answer("annotator2", "q", "C3")
    review(team, "pull")
    review(team, "apply")

    labels = [(row["item_id"], row.get("platform", "argilla")) for row in team.rows(REVIEWS) if "by" in row]
    assert sorted(labels) == [(key, site.platform) for key in ("hotel", "q") for site in (old, new)]
    assert queue(team) == {} and quotes(team, "q", "inbox") == [RAIL]
    assert team.items()["hotel"]["key_points"] == [{"amount": 150, "unit": "EUR"}]
