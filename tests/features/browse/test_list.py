from tests.repository import item


def ids(shelf, *arguments):
    return [row["id"] for row in shelf.goldspan("list", *arguments, "--format", "json").json["items"]]


def test_filters_narrow_each_other_and_a_repeated_one_widens(shelf):
    wanted = {
        (): ["cap", "gone", "held", "new", "pay", "wait"],
        ("--split", "inbox"): ["new"],
        ("--state", "review"): ["cap"],
        ("--state", "draft", "--state", "retired"): ["gone", "new"],
        ("--tag", "money"): ["cap", "wait"],
        ("--tag", "money", "--risk", "HIGH"): ["cap"],
        ("--type", "factual"): ["cap"],
        ("--doc", "corpus/board/"): ["pay"],
        ("--document", "travel.md"): ["cap", "gone"],
        ("WHAT'S", "germany"): ["cap"],
        ("多久?",): ["wait"],
    }
    assert {arguments: ids(shelf, *arguments) for arguments in wanted} == wanted


def test_an_item_that_names_only_a_document_is_listed_under_it(shelf):
    shelf.put(item("whole", documents=["travel.md"]))
    assert ids(shelf, "--doc", "travel.md") == ["cap", "gone", "whole"]


def test_a_slip_is_not_an_empty_list(shelf):
    assert "`money`" in shelf.goldspan("list", "--tag", "mony", code=2).err
    assert "travel.md" in shelf.goldspan("list", "--doc", "travle.md", code=2).err


def test_the_holdout_is_shown_and_searched_only_when_named(shelf):
    assert "ocelot" not in shelf.goldspan("list").out + shelf.goldspan("list", "--format", "json").out
    assert not ids(shelf, "ocelot") and "--split holdout" in shelf.goldspan("list", "ocelot").err
    assert "ocelot" in shelf.goldspan("list", "--split", "holdout", "ocelot").out


def test_list_and_status_count_what_the_review_queue_does(shelf):
    shelf.put(item("newer", status="draft"), split="inbox")
    assert ids(shelf, "--state", "waiting") == ["cap", "new", "newer"]
    assert "3 items to review" in shelf.goldspan("review", "list").out
    assert "3 ok, 3 to review" in shelf.goldspan("status").out
    assert shelf.goldspan("status", "--format", "json").json["testsets"]["main"]["waiting"] == 3
