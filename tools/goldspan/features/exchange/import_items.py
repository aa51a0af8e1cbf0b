"""`import`: questions, and the documents that come with them, from another format."""

from itertools import chain
from pathlib import Path

from goldspan.core.model.evidence import Evidence
from goldspan.core.model.item import Item, Split
from goldspan.core.text.messages import counted, quoted
from goldspan.features.exchange.documents import add_documents
from goldspan.features.exchange.formats import reader
from goldspan.features.exchange.formats.incoming import Batch, ImportRequest, LeftOut, Question
from goldspan.features.exchange.quotes import QuotePlacer
from goldspan.features.exchange.recognising import IncomingItem, as_imported, is_untouched, recognise
from goldspan.features.exchange.report import Imported
from goldspan.features.exchange.sheet_edits import SheetEdit, lacks_evidence, take_edits
from goldspan.services.repository.document_names import portable_doc_id
from goldspan.services.repository.outputs import remember_sheet
from goldspan.services.repository.project import Project
from goldspan.services.testset.edit import editing
from goldspan.services.testset.files import load_testset
from goldspan.services.testset.inbox import add_items
from goldspan.services.testset.pin import pin_items
from goldspan.services.testset.recording import save_recorded


def import_items(
    project: Project,
    name: str,
    form: str,
    request: ImportRequest,
    split: Split = "inbox",
    chunks: Path | None = None,
    *,
    dry_run: bool = False,
) -> Imported:
    """Brings in a file's questions, with their documents.

    Bad input writes nothing. Documents land before their items, so a second run finishes a killed one.
    """
    batch, testset = reader(form).read(request), load_testset(project, name, create=True)
    rows = len(batch.questions) + len(batch.left_out)
    report = Imported(name, rows, left_out=batch.left_out, notes=batch.notes, dry_run=dry_run)
    changes = take_edits(project, testset, batch, report)
    arrivals = recognise(testset, batch, form, report)
    if dry_run and batch.documents:
        for _, item, earlier in arrivals:
            (report.known if earlier else report.added).append((earlier or item).id)
        report.notes.append(
            f"It has {counted(len(batch.documents), 'document')}, so quotes were not looked up."
        )
        return report
    _quote_chunks(project, arrivals, chunks, request.encoding, report)
    doc_ids = _add_documents(project, batch, request.path, report) if arrivals and batch.documents else {}
    project = Project(project.root)  # The old one has listed the corpus as it was.
    new, mended = _placed(project, arrivals, doc_ids, report)
    if dry_run:
        report.added, report.updated = [item.id for item in new], [one.new.id for one in changes + mended]
        report.drafts = [item.id for item in new if item.status == "draft"]
        return report
    _update(project, changes, mended, split, report)
    landed = add_items(project, name, new, split)
    report.added, report.drafts = landed.added, landed.drafts
    report.known += landed.known
    if not (report.refused or report.left_out):
        remember_sheet(project, request.path)
    return report


def _placed(
    project: Project, arrivals: list[IncomingItem], doc_ids: dict[str, str], report: Imported
) -> tuple[list[Item], list[SheetEdit]]:
    """Finds the evidence of all rows in one pass. Gives the new items, and the changes to earlier ones."""
    questions = [arrival.question for arrival in arrivals]
    quotes = (quote for question in questions for quote in chain(*question.evidence, *question.rejoined))
    typed = (name for question in questions if question.cells for name in _names(question))
    placer, new, mended = QuotePlacer(project.corpus, quotes, doc_ids, typed), [], []
    for question, item, earlier in arrivals:
        # The import of any other format never replaces what people may have edited.
        is_replaced = not earlier or (question.cells and is_untouched(earlier))
        if earlier and not is_replaced:
            item = earlier.but(status=item.status, provenance=earlier.provenance | item.provenance)
        item = _with_evidence(item, question, placer, report)
        if is_replaced and question.cells:
            item = item.but(provenance=item.provenance | {"made": as_imported(item)})
        if earlier is None:
            new.append(item)
        elif (item := _with_pins_of(earlier, item)) != earlier and (is_replaced or item.evidence):
            mended.append(SheetEdit(question.file, question.line, earlier, item))
        else:
            report.known.append(earlier.id)
    return new, mended


def _names(question: Question) -> list[str]:
    return [*question.documents, *(quote.document for quote in chain(*question.evidence))]


def _with_evidence(item: Item, question: Question, placer: QuotePlacer, report: Imported) -> Item:
    def note(reason: str) -> LeftOut:
        return LeftOut(question.file, question.line, reason, item.id)

    found = placer.anchor(question.evidence)
    if question.rejoined and found.unanchored:
        rejoined = placer.anchor(question.rejoined)
        if rejoined.unanchored:
            report.remarks.append(
                note("its contexts were cut at each `|`; if one has a `|`, give them as a list")
            )
        else:
            found = rejoined
    report.unanchored += map(note, found.reasons)
    item = item.but(evidence=found.evidence, unanchored=found.unanchored)
    labelled = {name: placer.labelled(name) for name in question.documents}
    if labelled and all(labelled.values()) and item.expected_behavior != "abstain":
        item = item.but(documents=list(dict.fromkeys(labelled.values())))
    elif labelled:
        item = item.but(metadata=item.metadata | {"documents": question.documents})
        unknown = (name for name in labelled if not labelled[name] and item.expected_behavior != "abstain")
        report.remarks += (note(f"the corpus has no one document named {name}") for name in unknown)
    if taken := ", ".join(dict.fromkeys([*item.documents, *(entry.doc_id for entry in item.evidence)])):
        inexact = filter(placer.is_inexact, dict.fromkeys(_names(question)))
        report.remarks += (
            note(f"no document is called {quoted(name)}; {taken} was used") for name in inexact
        )
    incomplete = lacks_evidence(item) or (item.status == "ready" and not found.whole)
    return item.but(status="draft") if incomplete else item


def _with_pins_of(earlier: Item, item: Item) -> Item:
    """A quote that was pinned is never pinned again, since that would hide a change."""
    pinned: dict[tuple[str, str], Evidence] = {(one.doc_id, one.quote): one for one in earlier.evidence}
    return item.but(evidence=[pinned.get((one.doc_id, one.quote), one) for one in item.evidence])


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


def _update(
    project: Project, edits: list[SheetEdit], mended: list[SheetEdit], split: Split, report: Imported
) -> None:
    """An edited item keeps its split. One that is read again leaves the inbox as a new one would."""
    if not (changes := edits + mended):
        return
    pinned = pin_items(project, [change.new for change in changes])
    read_again = {change.old.id for change in mended}
    with editing(project) as edit:
        testset = load_testset(project, report.testset)
        for (file, line, old, _), (item, failures) in zip(changes, pinned, strict=True):
            entry = testset.entries.get(old.id)
            if failures or not entry or entry.item != old:
                reason = failures[0][1].message if failures else "another command has just changed the item"
                report.refused.append(LeftOut(file, line, reason, old.id))
                continue
            goes_to = "inbox" if item.status == "draft" else split if entry.split == "inbox" else None
            testset.put(item, goes_to if item.id in read_again else None)
            report.updated.append(item.id)
        save_recorded(project, edit, testset, report.updated)
