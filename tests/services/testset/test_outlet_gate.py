import pytest

from goldspan.core.model.errors import InputError
from goldspan.core.model.item import Item
from goldspan.core.model.run import Retrieved
from goldspan.services.testset.outlet_gate import OutletGate
from tests.repository import item

SECRET = "Directors may spend 900 EUR per night on lodging in Zanzibar."


@pytest.fixture
def guarded(library):
    library.configure(access={"confidential": ["board"]})
    return library


def test_only_confidential_documents_are_held_back_except_in_a_pull_request(library):
    assert OutletGate.open(library.project).allows_document("board/pay.md")
    assert not OutletGate.for_pull_request(library.project).allows_document("board/pay.md")
    library.configure(access={"confidential": ["board"]})
    gate = OutletGate.open(library.project)
    assert [gate.allows_document(name) for name in ("travel.md", "board/pay.md", "gone.md")] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    "access",
    [
        {"confidential": ["Board"]},
        {"confidential": ["board/**"]},
        {"scopes": {"corpus/board/**": ["board"]}},
        {"scopes": {"board/**": ["board"], "Claims.md": ["board"]}},
    ],
)
def test_a_slip_in_the_settings_closes_the_gate(guarded, access):
    guarded.configure(access=access)
    with pytest.raises(InputError, match="confidential-unmatched"):
        OutletGate.open(guarded.project)
    posted = OutletGate.for_pull_request(guarded.project)
    assert not posted.allows_document("travel.md")
    assert not posted.allows_text("Anything.")


def test_a_sidecar_that_its_document_left_behind_closes_the_gate(guarded):
    guarded.write("corpus/old-name.md.meta.json", '{"scopes": ["board"]}')
    with pytest.raises(InputError, match="old-name"):
        OutletGate.open(guarded.project)


def test_text_that_repeats_a_confidential_document_is_held_back(guarded):
    footer = "Write to the travel desk if anything here is unclear."
    guarded.write("corpus/board/more.md", f"董事会成员每年可以领取八十万元的特别津贴。\n\n{footer}\n")
    guarded.write("corpus/open.md", footer)
    gate = OutletGate.open(guarded.project)
    assert not gate.allows_text(f"Sure! **{SECRET.upper()}**")
    assert not gate.allows_text("是的，成员每年可以领取八十万元的特别津贴")
    assert gate.allows_text(footer, "Lodging is capped at 140 EUR per night.", None)


def test_a_refusal_is_confidential_without_any_setting(library):
    gate = OutletGate.open(library.project)
    refusal = Item.model_validate(item("pay", SECRET, "board/pay.md", expected_behavior="refuse"))
    assert not gate.allows_item(refusal)
    assert gate.allows_item(refusal.but(expected_behavior="answer"))
    assert not gate.allows_reply([], "No.", refuse=True)
    assert not gate.allows_passage("board/pay.md", refuse=True)
    assert gate.allows_passage("travel.md", refuse=True)


def test_a_reply_is_held_back_by_any_passage_that_may_be_confidential(guarded):
    gate = OutletGate.open(guarded.project)
    assert gate.allows_reply([Retrieved("travel.md", 0, 9, 9)], "140 EUR.")
    assert not gate.allows_reply([Retrieved("travel.md", 0, 9, 9, named="board/pay.md")], "140 EUR.")
    assert not gate.allows_reply([Retrieved(characters=9)], "140 EUR.")
