from tests.pages import MARKUP
from tests.repository import item


def page(repo, *arguments):
    return repo.root / repo.goldspan("report", "--testset", *arguments).out.strip()


def test_the_holdout_and_confidential_text_are_in_the_file_only_if_asked(shelf):
    def shown(*flags):
        text = page(shelf, *flags).read_text(encoding="utf-8")
        return [word for word in ("ocelot", "Zanzibar", "Directors") if word in text]

    assert shown() == []
    assert shown("--show-holdout") == ["ocelot"]
    assert shown("--show-confidential") == ["Zanzibar", "Directors"]


def test_a_name_after_testset_still_chooses_whose_scores_are_reported(shelf):
    assert page(shelf, "main").name == "report.html"
    assert page(shelf, "main", "--overview") == page(shelf) == shelf.root / "manifests/testset.html"
    assert "--show-holdout" in shelf.goldspan("report", "--testset", "--split", "holdout", code=2).err


def test_an_empty_testset_has_a_page(repo):
    assert "no items yet" in page(repo).read_text(encoding="utf-8")


def test_the_page_says_what_waits_and_what_has_no_question(shelf, browser):
    shelf.put(item("odd", "本合同的等待期为九十天。", "terms.txt", question=MARKUP, tags=[MARKUP]))
    tab = browser(page(shelf))
    assert tab.inner_text("#verdict h2") == "2 items wait for review"
    assert "including a number" in tab.inner_text("#waiting") and "a draft" in tab.inner_text("#waiting")
    assert "claims.md" in tab.inner_text("#documents") and "Travel › Trains" in tab.inner_text("#sections")
    assert "Hotels" not in tab.inner_text("#sections")

    tab.click("#waiting >> text=hotel cap")
    assert tab.texts(".item[open] del") == ["140"]
    assert tab.texts(".item[open] mark") == ["Lodging in Germany is capped at 190 EUR per night."]
    assert "Breakfast is extra." in tab.inner_text(".item[open]")
    tab.click("#balance >> text=high")
    assert tab.listed == ["cap"]
    tab.click("#clear")
    tab.select_option("#filter-tag", MARKUP)
    assert tab.texts(".question") == [MARKUP] and tab.locator("img").count() == 0
    assert "The holdout is hidden" in tab.item("held").inner_text()
    assert tab.fits_a_phone()


def test_a_long_list_is_drawn_a_page_at_a_time_and_any_item_can_be_linked(library, browser):
    library.put(*(item(f"q{n:03}", "Breakfast is extra.", "travel.md") for n in range(120)))
    tab = browser(page(library), "#item=q117")
    assert (len(tab.listed), tab.texts(".item[open] mark")) == (20, ["Breakfast is extra."])
    tab.click("text=Previous")
    assert (len(tab.listed), tab.listed[0]) == (25, "q075")
    assert "no item “absent”" in browser(page(library), "#item=absent").inner_text("#rows")
