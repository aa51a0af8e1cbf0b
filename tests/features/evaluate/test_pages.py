"""The report and the page of a comparison, in a browser."""

import re

import pypdfium2

from tests.features.evaluate.scored import AUDIT, CAP, DEADLINE, IDS, NOISE, TRAIN, WAIT, span
from tests.llm_server import Reply, llm_server
from tests.pages import MARKUP
from tests.repository import item

SPOILED = {"cap": {"answer": "9 EUR"}, "wait": {"answer": "六百元"}, "pets": {"answer": "Yes."}}


def report(desk, *arguments):
    return desk.root / desk.goldspan("report", *arguments).out.strip()


def test_the_top_says_how_the_system_stands(desk, browser):
    desk.score(**SPOILED, both=None, audit={"retrieved": [IDS[AUDIT]]})
    tab = browser(report(desk))
    assert tab.inner_text("#verdict h2") == "No quality bar is set"
    said = "5 of 6 items failed. 1 item retrieved what the asker may not read. The run omitted 1 item."
    assert said in tab.inner_text("#verdict") and re.search(r"\d{4}-\d\d-\d\d", tab.inner_text("header"))
    assert tab.statuses["both"] == "omitted" and "The run omits" in tab.item("both").inner_text()
    assert tab.texts("#blame .number") == ["0", "0", "2", "1", "1", "1"]

    desk.configure(gates={"overall": {"pass": 0.1}, "slices": {"tag=travel": {"pass": 1}}})
    tab = browser(report(desk))
    assert tab.inner_text("#verdict h2") == "The system does not meet the bar"
    tab.click("#verdict >> text=tag=travel: pass")
    assert tab.listed == ["cap"]
    desk.score()
    assert browser(report(desk)).inner_text("#verdict h2") == "The system meets the bar"


def test_any_item_is_found_and_the_address_holds_the_view(desk, browser):
    desk.put(
        desk.items()["both"] | {"question": "What’s due, and when?", "tags": [f"t{n}" for n in range(30)]}
    )
    desk.score(**SPOILED)
    tab = browser(report(desk))
    for words, found in {
        "what's DUE": ["both"],
        "多少?": ["wait"],
        "Reference": [],
        "thirty": ["both"],
    }.items():
        tab.fill("#words", words)
        assert tab.listed == found
    tab.click("#clear")
    assert tab.locator("#slices .row:has(a[href^='#tag='])").count() == 31

    tab.select_option("#filter-layer", "generation")
    tab.select_option("#filter-difficulty", "easy")
    tab.click(".item > summary")
    passes = tab.texts("#slices .number")
    tab.select_option("#metric", "mrr")
    for view in (browser(report(desk), "#" + tab.url.partition("#")[2]), tab):
        view.reload()
        assert view.texts(".item[open] > summary code") == view.listed == ["cap"]
        assert view.input_value("#metric") == "mrr" and view.texts("#slices .number") != passes
    tab.go_back()
    tab.wait_for_function("() => document.getElementById('metric').value === 'pass'")
    assert tab.texts("#slices .number") == passes


def test_an_open_failure_shows_all_that_explains_it(desk, browser):
    turns = [{"role": "user", "content": "I go to Bonn."}, {"role": "assistant", "content": "Noted."}]
    desk.put(
        desk.items()["both"] | {"history": turns, "asker": {"role": "intern"}, "query_type": "multi_hop"}
    )
    desk.configure(scoring={"k": 3})
    passages = [
        IDS[NOISE],
        {"text": "Words from another index entirely."},
        IDS[TRAIN],
        IDS[DEADLINE],
        IDS[AUDIT],
    ]
    desk.score(both={"retrieved": passages, "answer": "By train.", "citations": [IDS[TRAIN], IDS[CAP]]})
    row = browser(report(desk)).item("both")

    def under(heading):
        return row.locator(f"section:has(> h3:text-is('{heading}'))").inner_text()

    assert "I go to Bonn." in under("Earlier turns") and "intern" in under("Asker")
    assert "multi_hop" in under("About the item") and "30 days" in under("An answer must say")
    assert re.search(rf"retrieved\s+{TRAIN}.*not in the top 3\s+{DEADLINE}", under("Evidence"), re.S)
    assert re.search(r"not in the corpus\s+Words from another index", under("Retrieved, top 3"))
    assert re.search(r"5\.\s+audit.md\s+the asker may not read this", under("Retrieved below rank 3"))
    assert re.search(r"3\..*was not retrieved", under("Cited"), re.S)
    assert row.locator("mark:visible").all_inner_texts() == [TRAIN, DEADLINE]


def test_what_was_not_measured_is_said(desk, browser):
    desk.score(answers=False)
    tab = browser(report(desk))
    assert tab.texts("#blame .number") == ["0", "0", "not measured", "not measured", "0"]
    assert tab.statuses["pets"] == "not measured"

    desk.write("qrels.txt", "q1 0 a 1\nq2 0 b 1\nq3 0 c 1\n")
    desk.write("run.trec", "q1 Q0 a 1 2.0 mine\nq2 Q0 a 1 2.0 mine\n")
    desk.goldspan("score", "run.trec", "--qrels", "qrels.txt", "-o", "trec.json")
    tab = browser(report(desk, "trec.json"))
    assert tab.statuses == {"q2": "scored", "q3": "omitted", "q1": "scored"}
    assert "failed" not in tab.inner_text("body") and "mrr" in tab.item("q1").inner_text()


def test_judges_opinions_and_failed_calls(desk, browser):
    desk.configure(scoring={"judges": ["one"], "judged": ["correctness"]}, llm={"retries": 0})

    def judge(request):
        verdict = {"reason": f"It names {MARKUP}", "verdict": "no" if "lodging" in request.user else "yes"}
        return Reply(status=500) if "救护车" in request.user else verdict

    with llm_server(judge):
        desk.score()
    tab = browser(report(desk))
    assert "3 of 4 measured" in tab.inner_text("#metrics")
    assert f"0.00 · It names {MARKUP}" in tab.item("cap").inner_text()
    assert "an LLM judge" in tab.item("cap").inner_text()
    assert "1.00 · It names" in tab.item("both").inner_text()
    assert "not measured" in tab.item("wait").inner_text()


def test_the_holdout_names_its_release_and_a_report_is_no_further_use(desk, browser):
    desk.write("testsets/main/holdout.jsonl", desk.read("testsets/main/dev.jsonl"))
    desk.write("testsets/main/dev.jsonl", "")
    desk.commit()
    desk.goldspan("lock", "v1")
    desk.write("corpus/new.md", "Something new.")
    desk.score("--split", "holdout", form=span)
    desk.goldspan("run", "--split", "holdout")
    tab = browser(report(desk, "--split", "holdout"))
    assert "release v1" in tab.inner_text("#holdout") and "new.md was added" in tab.inner_text("#holdout")
    assert len(tab.listed) == 6 and "A newer run has not been scored" in tab.inner_text("main")
    assert len(list((desk.root / "testsets/main/holdout_uses").iterdir())) == 1


def test_an_ingestion_failure(desk, browser):
    kept = [text for text in IDS if text != CAP]
    desk.write_rows(
        "chunks/own.jsonl",
        [{"chunk_id": IDS[text], "text": text, "doc_id": span(text)["doc_id"]} for text in kept],
    )
    desk.configure(chunking={"strategy": "external"})
    desk.score(cap={"retrieved": [IDS[NOISE]], "answer": "9 EUR"})
    tab = browser(report(desk))
    assert "Fix the parser or the chunker" in tab.inner_text("#blame")
    tab.click("#blame a")
    assert tab.statuses == {"cap": "ingestion"}
    assert re.search(rf"no chunk contains it\s+{CAP}", tab.item("cap").inner_text())


def test_the_trend_has_every_kept_result(desk, browser):
    desk.score(**SPOILED)
    assert browser(report(desk)).locator("#trend").count() == 0
    desk.put(desk.items()["cap"] | {"question": "What may a hotel cost?"})
    desk.score()
    plot = browser(report(desk)).locator("#trend svg").first
    assert plot.get_attribute("aria-label").split()[-2:] == ["0.50", "1.00"]
    assert (plot.locator(".unlike").count(), plot.locator("circle.this").get_attribute("cy")) == (1, "0.00%")


def test_users_text_stays_text_on_a_phone_and_on_paper(desk, browser):
    desk.write(
        "corpus/odd.md", f"Before 𠮷. {CAP[:-1]} in Oslo.\n\n" + "Filler words here. " * 60 + "The last line."
    )
    desk.put(item("odd", "in Oslo.", "odd.md", question=MARKUP, tags=[MARKUP], hallucination_risk="high"))
    desk.run_file(**SPOILED)
    whole = {"doc_id": "odd.md", "start_char": 0, "end_char": len(desk.read("corpus/odd.md"))}
    odd = {"id": "odd", "retrieved": [whole], "answer": MARKUP, "system": MARKUP}
    desk.write_rows("run.jsonl", [*desk.rows("run.jsonl"), odd])
    tab = browser(report(desk, "run.jsonl"))
    assert tab.item("odd").locator("mark").all_inner_texts() == ["in Oslo."]
    tab.select_option("#filter-tag", MARKUP)
    assert tab.texts(".question") == [MARKUP] and tab.title().startswith(MARKUP)
    assert tab.fits_a_phone() and tab.locator(".question").bounding_box()["width"] > 300
    for scheme in ("dark", "light"):
        tab.emulate_media(color_scheme=scheme)
        assert min(tab.contrasts()) >= 4.5

    tab.click("#clear")
    printed = " ".join(
        " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(tab.pdf())).split()
    )
    assert [
        text for text in ("The last line.", "9 EUR", "Go by train", "recall@20") if text not in printed
    ] == []
    tab.emulate_media(media="print")
    tab.wait_for_function("() => document.querySelectorAll('.item[open]').length === 7")
    assert WAIT in tab.texts("mark:visible")


def test_a_comparison_shows_both_sides_of_what_changed(desk, browser):
    desk.configure(access={"confidential": ["finance"]}, gates={"regression": {"faithfulness": 0}})
    desk.run_file("old.jsonl", **SPOILED)
    desk.run_file("new.jsonl", both={"retrieved": [IDS[NOISE]], "answer": MARKUP}, wait=SPOILED["wait"])
    desk.goldspan("compare", "old.jsonl", "new.jsonl", "-o", "params.yaml", code=2)
    desk.goldspan("compare", "old.jsonl", "new.jsonl", "-o", "page.html", code=1)
    assert "2,500" not in desk.read("page.html")
    tab = browser(desk.root / "page.html")
    assert tab.inner_text("#verdict h2") == "No clear difference in pass, and a gate failed"
    assert "regression: faithfulness" in tab.inner_text("#verdict")
    assert (len(tab.texts("#worse a")), len(tab.texts("#better a"))) == (1, 2)
    assert tab.locator("#worse").bounding_box()["y"] == tab.locator("#better").bounding_box()["y"]
    tab.click("#worse a")
    before, after = tab.texts(".item[open] .columns > div")[:2]
    assert "Go by train" in before and MARKUP in after and "failed: retrieval" in after
    assert tab.fits_a_phone()


def test_a_comparison_with_a_saved_summary_lists_every_change(desk, browser):
    desk.put(*(item(f"q{n}", CAP, ground_truth_answer="140 EUR") for n in range(30)))
    for name, answer in (("old", "140 EUR"), ("new", "9 EUR")):
        desk.write_rows(
            f"{name}.jsonl", [{"id": f"q{n}", "retrieved": [], "answer": answer} for n in range(30)]
        )
    desk.goldspan("score", "old.jsonl", "--save", "v1")
    desk.goldspan("compare", "v1", "new.jsonl", "--output", "page.html")
    tab = browser(desk.root / "page.html")
    tab.click("text=Show all 30")
    assert (tab.inner_text("#verdict h2"), tab.inner_text("#shown")) == ("B is worse in pass", "30 of 36")
    assert "contains no answers" in tab.item("q7").inner_text()
