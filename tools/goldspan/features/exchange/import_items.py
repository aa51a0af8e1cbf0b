"""`import`: questions, and the documents that come with them, from another format."""

from itertools import chain
from pathlib import Path

from goldspan.core.model.item import Item, Split
from goldspan.core.text.messages import counted
from goldspan.features.exchange.documents import add_documents
from goldspan.features.exchange.formats import reader
from goldspan.features.exchange.formats.incoming import Batch, ImportRequest, LeftOut
from goldspan.features.exchange.identity import IncomingItem, recognise
from goldspan.features.exchange.quotes import Anchored, QuotePlacer
from goldspan.features.exchange.report import Imported
from goldspan.features.exchange.sheet_edits import SheetEdit, lacks_evidence, take_edits
from goldspan.services.repository.document_names import portable_doc_id
from goldspan.services.repository.project import Project
from goldspan.services.testset.edit import editing
from goldspan.services.testset.files import load_testset
from goldspan.services.testset.inbox import add_items
from goldspan.services.testset.pin import pin_items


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
