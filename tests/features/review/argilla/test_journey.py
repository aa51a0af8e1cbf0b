"""From an edit of the corpus to a clean check, with real DVC, Argilla and Chromium."""

import os
import sys
from pathlib import Path

import pytest

from tests.features.review.team import review
from tests.repository import item

pytestmark = pytest.mark.xdist_group("argilla")

AWKWARD = "Use a<b and List<int>, never </script> or <b>bold</b> &amp; 𠮷🚀 in 3 places."
BERLIN = {
    "question": "Our trade fair is in Leipzig. How expensive may my room be?",
    "ground_truth_answer": "Up to 140 EUR a night.",
    "key_points": [{"amount": 140, "unit": "EUR"}],
}


def test_an_edit_is_labelled_twice_arbitrated_and_applied(example, site, monkeypatch):
    example.configure(review={"workspace": site.workspace})
    example.put(
        item("hotel-berlin", "Lodging in Germany is capped at 140 EUR per night.", "travel.md", **BERLIN)
    )
    example.commit()
    example.replace("corpus/travel.md", "capped at 140 EUR", "capped at 155 EUR")

    offline = {name: value for name, value in os.environ.items() if not name.startswith("ARGILLA_")}
    assert "for review. Nothing was sent" in example.spawn("repro", env=offline).out
    example.commit()
    assert "DVC experiment" in example.spawn("exp", "run", module="dvc", env=with_python()).out
    assert site.records() == []
    example.spawn("repro")
    assert example.git("status", "--porcelain") == ""

    ids = [record["metadata"]["item_id"] for record in site.records()]
    for other in set(ids) - {"hotel-berlin"}:
        review(example, "decide", other, "--retire")
    review(example, "push", "--prune")
    [record] = site.records()
    with site.page("annotator1", record["dataset"]) as page:
        assert (page.locator("del").inner_text(), page.locator("ins").inner_text()) == ("140", "155")
        for choice in ("C1", "Answer", "No"):
            page.locator("label").get_by_text(choice, exact=True).click()
        page.locator("[contenteditable]").nth(1).fill("Up to 155 EUR a night.")
        if picture := os.environ.get("GOLDSPAN_SCREENSHOT"):
            page.screenshot(path=picture, animations="disabled")
        with page.expect_response(lambda reply: "responses" in reply.url and reply.request.method != "GET"):
            page.get_by_role("button", name="Submit").click()
    site.answer("annotator2", "hotel-berlin", "C1")
    assert "1 item in dispute" in review(example, "pull").out
    assert review(example, "apply", "--format", "json").json["applied"] == []

    example.spawn("repro")
    [dispute] = site.records(layer="arbitration")
    assert dispute["dataset"]["name"].endswith("arbitration")
    assert "Up to 155 EUR a night." in dispute["fields"]["dispute"]
    site.answer(
        "arbiter", "hotel-berlin", "C1", layer="arbitration", holds="no", new_answer="155 EUR a night."
    )
    review(example, "pull")
    review(example, "apply")
    made = example.items()["hotel-berlin"]
    assert (made["ground_truth_answer"], "155 EUR" in made["evidence"][0]["quote"]) == (
        "155 EUR a night.",
        True,
    )
    assert "0 items wait" in example.spawn("repro").out
    example.goldspan("check")


def with_python():
    return os.environ | {"PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])}


def test_markup_and_rare_characters_show_literally(team, site):
    team.write("corpus/code.md", f"# 代码\n\n{AWKWARD}\n")
    history = [{"role": "user", "content": "<i>earlier</i>"}]
    team.put(item("code", AWKWARD, "code.md", question=f"这样写对吗？{AWKWARD}", history=history))
    team.replace("corpus/code.md", "3 places", "4 <u>places</u>")
    review(team, "push")
    with site.page("annotator1", site.datasets()[0]) as page:
        shown = page.inner_text("body")
    assert shown.count(AWKWARD.removesuffix(" 3 places.")) == 4
    assert "user: <i>earlier</i>" in shown and "助手应当怎样回应？" in shown
