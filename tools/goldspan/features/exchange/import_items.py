"""`import`: questions, and the documents that come with them, from another format."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from goldspan.core.model.errors import Finding, InputError, first_findings, raise_if_any
from goldspan.core.model.item import Item, Split, generated_id
from goldspan.core.model.record import validate
from goldspan.core.text.messages import counted
from goldspan.features.exchange.documents import add_documents
from goldspan.features.exchange.formats import reader
from goldspan.features.exchange.formats.incoming import Batch, ImportRequest, LeftOut, Question
from goldspan.features.exchange.quotes import Anchored, QuotePlacer
from goldspan.features.exchange.report import Imported
from goldspan.features.exchange.sheet_edits import SheetEdit, lacks_evidence, take_edits
from goldspan.services.repository.document_names import portable_doc_id
from goldspan.services.repository.outputs import remember_sheet
from goldspan.services.repository.project import Project
from goldspan.services.testset.edit import editing
from goldspan.services.testset.files import Testset, load_testset
from goldspan.services.testset.inbox import add_items
from goldspan.services.testset.pin import pin_items


class IncomingItem(NamedTuple):
    """A question of the imported file, and the item that it becomes."""

    question: Question
    item: Item
    """With no evidence yet."""
    draft: Item | None = None
    """What an earlier import made of it."""


def import_items(
    project: Project,
    name: str,
    form: str,
    request: ImportRequest,
    split: Split = "inbox",
    chunks: Path | None = None,
) -> Imported:
    """Brings in a file's questions, with their documents.

    Bad input writes nothing. Documents land before their items, so a second run finishes a killed one.
    """
    batch, testset = reader(form).read(request), load_testset(project, name, create=True)
    report = Imported(
        name, len(batch.questions) + len(batch.left_out), left_out=batch.left_out, notes=batch.notes
    )
    changes = take_edits(project, testset, batch, report)
    arrivals = recognise(testset, batch, form, report)
    _quote_chunks(project, arrivals, chunks, request.encoding, report)
    doc_ids = _add_documents(project, batch, request.path, report) if arrivals and batch.documents else {}
    project = Project(project.root)  # The old one has listed the corpus as it was.
    quotes = (quote for arrival in arrivals for entry in arrival.question.evidence for quote in entry)
    anchorer, new = QuotePlacer(project.corpus, quotes, doc_ids), []
    for question, item, draft in arrivals:
        found = anchorer.anchor(question.evidence)
        if draft is None:
            new.append(_with_evidence(item, found))
            report.unanchored += [
                LeftOut(question.file, question.line, why, item.id) for why in found.reasons
            ]
        elif found.evidence:
            again = draft.but(status=item.status, provenance=draft.provenance | item.provenance)
            changes.append(SheetEdit(question.file, question.line, draft, _with_evidence(again, found)))
        else:
            report.known.append(draft.id)
    _update(project, changes, report)
    landed = add_items(project, name, new, split)
    report.added, report.drafts = landed.added, landed.drafts
    report.known += landed.known
    if not (report.refused or report.left_out):
        remember_sheet(project, request.path)
    return report


def _with_evidence(item: Item, found: Anchored) -> Item:
    item = item.but(evidence=found.evidence, unanchored=found.unanchored)
    incomplete = lacks_evidence(item) or (item.status == "ready" and not found.whole)
    return item.but(status="draft") if incomplete else item


def _quote_chunks(
    project: Project, arrivals: list[IncomingItem], dump: Path | None, encoding: str, report: Imported
) -> None:
    """A row's own quotes say more than its chunk ids, which count only where it has none."""
    questions = [arrival.question for arrival in arrivals if not arrival.question.evidence]
    if ids := {name for question in questions for name in chain(*question.chunk_ids)}:
        from goldspan.features.exchange.old_chunks import chunk_quotes

        quotes = chunk_quotes(project, ids, dump, encoding)
        for question in questions:
            question.evidence = [[quotes[name] for name in entry] for entry in question.chunk_ids]
        if dump is None:
            report.notes.append("Chunk ids were read as today's. For older ones, give --chunks.")


def _add_documents(project: Project, batch: Batch, path: Path, report: Imported) -> dict[str, str]:
    with editing(project) as edit:
        doc_ids = add_documents(project, edit, batch.documents, path.resolve().stem)
    report.documents = sorted(file.removeprefix("corpus/") for file in edit.changed)
    if moved := [doc_id for name, doc_id in doc_ids.items() if doc_id != portable_doc_id(name)]:
        report.notes.append(
            f"Other texts have the names of {counted(len(moved), 'document')}; see {moved[0]}."
        )
    return doc_ids


def _update(project: Project, changes: list[SheetEdit], report: Imported) -> None:
    if not changes:
        return
    pinned = pin_items(project, [change.new for change in changes])
    with editing(project) as edit:
        testset = load_testset(project, report.testset)
        for (file, line, old, _), (item, failures) in zip(changes, pinned, strict=True):
            entry = testset.entries.get(old.id)
            if failures or not entry or entry.item != old:
                reason = failures[0][1].message if failures else "another command has just changed the item"
                report.refused.append(LeftOut(file, line, reason, old.id))
            else:
                testset.put(item)
                report.updated.append(item.id)
        edit.save(testset)


def recognise(testset: Testset, batch: Batch, form: str, report: Imported) -> list[IncomingItem]:
    """The new questions, and the known ones that are drafts with nothing anchored, which get another try."""
    items = {entry.item.id: entry.item for entry in testset}
    by_key = {str(item.provenance["key"]): item for item in items.values() if "key" in item.provenance}
    by_question = {_asked(item): item for item in items.values()}
    arrivals, taken, renamed = [], set(items), 0
    for question, item, position in _distinct(batch, form, report):
        old = by_key.get(str(item.provenance["key"]))
        if old and old.provenance.get("row") != item.provenance["row"]:
            reason = "has changed since it was imported; edit items through `goldspan export table`"
            report.left_out.append(LeftOut(question.file, question.line, reason, old.id))
            continue
        # What was exported from here, or typed here, comes back with no key.
        same = items.get(item.id) if "id" in question.fields else by_question.get(_asked(item))
        if not old and same and _asked(same) == _asked(item) and not position:
            of_other_documents = batch.documents and "key" in same.provenance and same.evidence
            old = None if of_other_documents else same
        if old and not _awaits_corpus(old):
            report.known.append(old.id)
            continue
        if not old and item.id in taken:
            item, renamed = item.but(id=f"{item.id}-{str(item.provenance['key'])[:6]}"), renamed + 1
        taken.add(item.id)
        arrivals.append(IncomingItem(question, item, old))
    if renamed:
        report.notes.append(f"Other questions have the ids of {renamed:,} of these, so those got a suffix.")
    return arrivals


def _awaits_corpus(item: Item) -> bool:
    return item.status == "draft" and "key" in item.provenance and bool(item.unanchored) and not item.evidence


def _distinct(batch: Batch, form: str, report: Imported) -> Iterator[tuple[Question, Item, int]]:
    """Each question once, as an item, with how many other rows asked the same before it."""
    text_digest = cache(lambda name: generated_id(batch.documents.get(name)))
    seen: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for question, item in zip(batch.questions, _validated(batch.questions), strict=True):
        quotes = [quote for entry in question.evidence for quote in entry]
        own_id = question.fields.get("id")
        cited = sorted({text_digest(quote.document) for quote in quotes if quote.document in batch.documents})
        rows = seen[identity := generated_id(own_id, _asked(item), cited)]
        labels = item.model_dump(mode="json", exclude_defaults=True, exclude={"provenance", "metadata"})
        row = generated_id(labels, [quote.text for quote in quotes], sorted(chain(*question.chunk_ids)))[:8]
        if row in rows:
            report.left_out.append(LeftOut(question.file, question.line, "repeats an earlier row", rows[row]))
            continue
        key = generated_id(identity, position := len(rows))
        rows[row] = own_id or key
        source = {"format": form, "file": Path(question.file).name, "key": key, "row": row}
        yield question, item.but(id=rows[row], provenance=item.provenance | source), position


def _validated(questions: Sequence[Question]) -> list[Item]:
    items: list[Item] = []
    findings: list[Finding] = []
    for question in questions:
        try:
            fields = {"id": "new"} | question.fields
            items.append(validate(Item, fields, file=question.file, line=question.line))
        except InputError as error:
            findings += (replace(fault, item_id=question.fields.get("id")) for fault in error.findings)
    raise_if_any(first_findings(findings))
    return items


def _asked(item: Item) -> str:
    """A hash of who asks what, after which turns. Stored ids derive from it, so it is not `question_key`."""
    turns = [(turn.role, turn.content) for turn in item.history]
    return generated_id(item.question.split(), turns, item.asker and item.asker.stored())
