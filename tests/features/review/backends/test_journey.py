"""From an edit of the corpus to a pull request that passes, with real DVC, Chromium and server."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from goldspan.features.review.forms.wording import WORDING
from tests.features.review.team import review
from tests.features.review.test_causes import everywhere
from tests.repository import item

AWKWARD = "Use a<b and List<int>, never </script> or <b>bold</b> &amp; 𠮷🚀 in 3 places."


class Story(NamedTuple):
    language: str
    document: str
    quote: str
    question: str
    answer: str
    key_points: list
    old: str
    new: str
    other_answer: str


STORIES = [
    Story(
        "en",
        "# Fairs\n\nBook early.\n\nA room at a trade fair may cost 140 EUR per night.\n",
        "A room at a trade fair may cost 140 EUR per night.",
        "Our trade fair is in Leipzig. How expensive may my room be?",
        "Up to 140 EUR a night.",
        [{"amount": 140, "unit": "EUR"}],
        "140",
        "155",
        "Up to 165 EUR a night.",
    ),
    Story(
        "zh",
        "# 等待期\n\n请先阅读条款。\n\n主险的等待期为30天，附加门诊险的等待期为7天。\n",
        "主险的等待期为30天，附加门诊险的等待期为7天。",
        "等待期有多长？",
        "主险30天，附加门诊险7天。",
        ["30天", "7天"],
        "30",
        "90",
        "主险60天，附加门诊险7天。",
    ),
]
# Argilla's journey is in Chinese, and every other platform's in English.
LANGUAGES = {"argilla": "zh"}


@pytest.fixture
def site(real_site):
    return real_site


def test_an_edit_is_disputed_decided_audited_and_passes_check(repo, site):
    story = next(one for one in STORIES if one.language == LANGUAGES.get(site.platform, "en"))
    words, corrected = WORDING[story.language], story.answer.replace(story.old, story.new)
    repo.configure(review=site.settings)
    repo.write("corpus/rules.md", story.document)
    fields = {"question": story.question, "ground_truth_answer": story.answer, "key_points": story.key_points}
    repo.put(item("q", story.quote, "rules.md", **fields))
    repo.commit()
    repo.git("switch", "--create", "edit")
    repo.replace("corpus/rules.md", story.old, story.new)
    assert "1 record added" in repo.spawn("repro").out

    def fill(by, layer, answer=None, note=None):
        [record] = site.records("q", layer)
        with site.page(by, record) as page:
            assert (page.texts_of("del"), page.texts_of("ins")) == ([story.old], [story.new])
            assert page.box(words["ask.new_answer"]) == corrected
            assert story.new in page.box(words["ask.key_points"])
            page.choose("C1")
            page.choose(words["answer"])
            for name, text in {"new_answer": answer, "note": note}.items():
                if text:
                    page.write(words[f"ask.{name}"], text)
            shown = page.text()
            page.submit()
        return shown

    fill("annotator1", "label")
    fill("annotator2", "label", story.other_answer, note="§ 4.2")
    assert "1 item in dispute" in review(repo, "pull").out
    review(repo, "push")
    shown = fill("arbiter", "arbitration")
    assert story.other_answer in shown and "§ 4.2" in shown
    review(repo, "pull")
    review(repo, "apply")
    review(repo, "audit")
    fill("expert", "audit")
    review(repo, "pull")
    assert "The batch passed" in review(repo, "audit").out

    made = repo.items()["q"]
    assert made["ground_truth_answer"] == corrected and story.new in str(made["key_points"])
    assert "0 items wait" in repo.spawn("repro").out
    repo.commit()
    repo.goldspan("check", "--base", "main")


def test_a_cause_of_many_items_is_settled_on_one_page(repo, site):
    repo.configure(review=site.settings | {"people": {"edited": 1}})
    rules = {f"q{number}": f"Form {number} goes to the TTS desk." for number in range(150)}
    for number, (name, rule) in enumerate(rules.items()):
        repo.write(f"corpus/{name}.md", f"# Form {number}\n\n{rule}\n")
    repo.put(
        *(item(name, rule, f"{name}.md", ground_truth_answer="The TTS desk.") for name, rule in rules.items())
    )
    everywhere(repo, "TTS", "DSO")
    review(repo, "push")
    [record] = site.records()
    with site.page("annotator1", record) as page:
        page.choose(WORDING["en"]["accept.yes"])
        page.submit()
    review(repo, "pull")
    review(repo, "apply")
    assert {row["ground_truth_answer"] for row in repo.items().values()} == {"The DSO desk."}


def test_a_dvc_experiment_sends_nothing(team, site):
    team.replace("corpus/policy.md", "140 EUR", "150 EUR")
    team.commit()
    with_python = {"PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])}
    assert "DVC experiment" in team.spawn("exp", "run", module="dvc", env=os.environ | with_python).out
    assert site.records() == []


def test_markup_shows_literally_and_tables_and_lists_keep_their_shape(team, site):
    table = "| 城市 | 限额 |\n|---|---|\n| 北京 | 500元 |\n\n- 保留发票\n- 按时报销\n"
    team.write("corpus/code.txt", f"{AWKWARD}\n")
    team.write("corpus/rates.md", f"# 住宿\n\n{table}")
    places = [("code.txt", AWKWARD), ("rates.md", "500元"), ("rates.md", "保留发票")]
    evidence = [{"doc_id": doc_id, "quote": quote} for doc_id, quote in places]
    history = [{"role": "user", "content": "<i>earlier</i>"}]
    question = f"这样写对不对，请问应当怎样修改才能符合本单位的规定？{AWKWARD}"
    team.configure(review={"language": "zh"})
    team.put(
        item(
            "code",
            evidence=evidence,
            question=question,
            history=history,
            ground_truth_answer=AWKWARD,
            key_points=["a<b", "List<int>"],
        )
    )
    team.replace("corpus/code.txt", "3 places", "4 places")
    review(team, "push")
    with site.page("annotator1", site.records("code")[0]) as page:
        shown = page.text()
        assert page.texts_of("th")[:2] == ["城市", "限额"] and "500元" in page.texts_of("td")
        assert any("保留发票" in one for one in page.texts_of("li"))
        page.choose("回答")
        page.write(WORDING["zh"]["ask.key_points"], "a<b\nList<int>\n𠮷")
        page.submit()
    [record] = site.records("code")
    [values] = (response.values for response in record.responses)
    assert values["new_answer"] == site.boxes(record)["new_answer"]
    assert values["key_points"].split() == ["a<b", "List<int>", "𠮷"]
    assert shown.count(AWKWARD.removesuffix(" 3 places.")) >= 3
    assert "用户：<i>earlier</i>" in shown and "助手应当怎样回应？" in shown
