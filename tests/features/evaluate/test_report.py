import shutil

import pytest

from goldspan.features.evaluate.stage import score_dev
from tests.features.evaluate.scored import AUDIT, CAP, IDS, NOISE, WAIT, span
from tests.repository import item

MARKUP = "</script><script>document.title='ran'</script><img src=x> a<b 𠮷🚀 {{ 7*7 }} '\""


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (
        program := shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    ):
        pytest.skip("no Chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


def test_the_page_in_a_browser(desk, browser):
    desk.write("corpus/odd.md", f"Before. {MARKUP}")
    desk.put(item("odd", MARKUP, "odd.md", question=MARKUP, tags=[MARKUP]))
    desk.run_file(
        cap={"answer": "9 EUR", "retrieved": [span(CAP) | {"end_char": 80}]},
        wait={"answer": "六百元"},
        pets={"answer": "Yes."},
    )
    odd = {"id": "odd", "retrieved": [f"Before. {MARKUP}"], "answer": MARKUP, "system": MARKUP}
    desk.write_rows("run.jsonl", [*desk.rows("run.jsonl"), odd])
    path = desk.root / desk.goldspan("report", "run.jsonl").out.strip()

    page, requests, errors = browser.new_context(offline=True).new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", errors.append)
    page.on("pageerror", errors.append)
    page.goto(path.as_uri())

    def listed():
        return page.locator(".failure:visible summary code").all_inner_texts()

    assert listed() == ["cap", "odd", "pets", "wait"]
    assert page.locator(".failure").first.locator(".retrieved mark").inner_text() == CAP
    page.select_option("#layer", "behavior")
    assert listed() == ["pets"]
    page.select_option("#layer", "")
    page.fill("#words", "救护车")
    page.click(".failure:visible summary")
    assert page.locator(".retrieved mark:visible").all_inner_texts() == [WAIT]
    page.fill("#words", "")
    page.check("#risky")
    assert (listed(), page.inner_text("#shown")) == (["cap"], "1 of 4")
    page.uncheck("#risky")
    page.select_option("#slice", f"tag={MARKUP}")
    assert page.locator(".failure:visible .question").all_inner_texts() == [MARKUP]
    page.select_option("#metric", "mrr")
    assert page.locator("[data-metric]:visible").get_attribute("data-metric") == "mrr"
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    assert (requests, errors) == ([path.as_uri()], [])
    page.set_viewport_size({"width": 400, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 400


def page_of(desk):
    return desk.read(desk.goldspan("report").out.strip())


def test_old_offsets_are_not_shown_against_a_changed_document(desk):
    desk.score(cap={"retrieved": [IDS[NOISE]], "answer": "No idea."})
    assert NOISE in page_of(desk)
    desk.write("corpus/policy.md", "Preface.\n\n" + desk.read("corpus/policy.md"))
    assert "canteen" not in page_of(desk) and "has changed since" in page_of(desk)


def test_confidential_text_stays_off_the_page(desk):
    desk.configure(access={"confidential": ["finance"]})
    desk.score(audit={"retrieved": [IDS[AUDIT]], "answer": AUDIT})
    assert "2,500" not in page_of(desk) and "the asker may not read this" in page_of(desk)


def test_with_no_result_yet_it_reports_on_bm25(desk):
    desk.resolve()
    score_dev(desk.root)
    desk.put(item("later", CAP, question="Added since the stage ran?"))
    assert "bm25" in page_of(desk) and "7 scored" in page_of(desk)


def test_a_page_is_written_even_where_every_item_is_stale(repo):
    repo.write("corpus/policy.md", CAP)
    repo.put(item("cap", CAP))
    repo.replace("corpus/policy.md", "140", "190")
    assert "0 items scored" in repo.goldspan("score", repo.goldspan("run").out.strip(), code=1).out
    assert "Set aside as stale" in page_of(repo)
