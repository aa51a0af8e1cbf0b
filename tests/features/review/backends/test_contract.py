"""What `Backend` promises."""

import pytest

from goldspan.core.model.progress import no_progress
from goldspan.features.review.backend import BackendError, NewRecord
from goldspan.features.review.forms.form import task_form
from goldspan.features.review.forms.rich_text import plain
from goldspan.features.review.forms.ticket import Ticket

FORM = task_form("en", 1)
AWKWARD = "a<b & List<int> </script> 𠮷🚀"


def new(name, **fields):
    task = {"testset": "main", "kind": "label", "seen": name, "round": 1, "layer": "label", "batch": "b"}
    ticket = Ticket(**task, item_id=name, passages=1, language="en", prefilled={"new_answer": "0123"})
    sections = {"question": plain(AWKWARD), "c1": plain("A passage.")}
    return NewRecord(f"{name}-1", ticket, sections, {"new_answer": AWKWARD}, ("A passage.",), **fields)


def add(site, *records, form=FORM, people=2):
    with site.backend() as backend:
        return backend.add("batch", form, people, records, no_progress)


def test_a_record_comes_back_as_it_was_sent(site):
    assert site.records() == []
    add(site, sent := new("问题 1", notice=AWKWARD))
    [record] = site.records()
    assert (record.external_id, record.ticket, record.notice) == (sent.external_id, sent.ticket, AWKWARD)
    assert (record.completed, record.responses, site.boxes(record)) == (False, (), sent.prefilled)
    assert site.shown(record)["question"] == plain(AWKWARD).html


def test_a_record_that_is_there_stays_as_it_is(site):
    assert add(site, new("a")) == add(site, new("a", notice="Changed"), new("b"))
    assert [(record.ticket.item_id, record.notice) for record in site.records()] == [("a", ""), ("b", "")]


def test_another_form_or_number_of_people_has_a_dataset_of_its_own(site):
    names = [add(site, new("a")), add(site, new("b"), people=1), add(site, new("c"), form=task_form("zh", 1))]
    assert len(set(names)) == 3 and add(site, new("d"), people=1) == names[1]
    assert site.asked(site.records("c")[0])["holds"] == ["正确", "不正确"]


def test_responses_keep_their_id_and_complete_a_record(site):
    add(site, new("a"))
    site.answer("annotator1", "a", "C1", note=AWKWARD)
    [record] = site.records()
    [first] = record.responses
    assert (first.user, first.status, record.completed) == (site.user("annotator1"), "submitted", False)
    assert (list(first.values["passages"]), first.values["note"]) == (["C1"], AWKWARD)
    site.answer("annotator1", "a", behavior="abstain")
    [changed] = site.records()[0].responses
    assert (changed.id, changed.values["behavior"]) == (first.id, "abstain") and changed.at > first.at
    site.answer("annotator2", "a", status="draft")
    assert not site.records()[0].completed
    site.answer("annotator2", "a")
    assert site.records()[0].completed


def test_a_notice_changes_nothing_else(site):
    add(site, new("a"))
    site.answer("annotator1", "a", "C1")
    [before] = site.records()
    shown = site.shown(before), site.boxes(before)
    for notice in (AWKWARD, ""):
        with site.backend() as backend:
            backend.set_notice(before, notice)
        [after] = site.records()
        assert (after.notice, after.responses, after.ticket) == (notice, before.responses, before.ticket)
        assert (site.shown(after), site.boxes(after)) == shown


def test_withdrawing_spares_work_that_began_meanwhile(site):
    add(site, *map(new, "abcd"))
    records = site.records()
    site.answer("annotator1", "a")
    site.answer("annotator1", "b", status="draft")
    site.respond("annotator1", site.records("c")[0], {}, "discarded")
    with site.backend() as backend:
        assert backend.withdraw(records) == 2
    assert sorted(record.ticket.item_id for record in site.records()) == ["a", "b"]


def test_a_server_that_is_down_is_a_backend_error(site):
    with site.down(), pytest.raises(BackendError, match="cannot be reached"):
        site.records()
