"""A task as the sections of a record, wholly in the form's language."""

from collections.abc import Callable, Iterator, Sequence

from goldspan.core.anchoring.page import ROW
from goldspan.core.documents.view import View
from goldspan.core.model.item import Claim, Item
from goldspan.core.model.reviews import Label
from goldspan.core.model.verdict import Anchor, Change
from goldspan.features.review.forms.form import passage_name
from goldspan.features.review.forms.layout import laid_out
from goldspan.features.review.forms.rich_text import RichText, joined, plain, stacked
from goldspan.features.review.forms.wording import WORDING
from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.describe import trimmed
from goldspan.features.review.rules.ledger import latest
from goldspan.features.review.rules.refusals import Language
from goldspan.features.review.rules.task import OfferedPassage, Task
from goldspan.features.review.rules.waiting import Waiting

Views = Callable[[str], View]
"""Gives what a reader sees of a document."""
_SHOWN_BY_THE_TABLE = (ROW, "column: ")
_LABEL_KINDS = ("notice: ", "under: ")


def task_sections(waiting: Waiting, language: Language, views: Views) -> dict[str, RichText]:
    """Renders a task with no scores, no proposed passages and, but for the arbiter, nobody's label."""
    case, words = waiting.case, WORDING[language]
    task, item = case.shown, case.shown.item
    candidates = (
        _named(language, "candidate", f"“{one.text}” ({one.doc_id})") for one in waiting.substitutes
    )
    lost = (_named(language, "not found", quote) for quote in item.unanchored)
    sections = {
        "history": joined((_named(language, f"role.{one.role}", one.content) for one in item.history), "\n"),
        "question": joined([item.question, _asker(task, language)], "\n\n"),
        "expected": plain(words[item.expected_behavior]),
        "answer": joined([item.ground_truth_answer or words["no answer"], *lost], "\n"),
        "claims": joined(_claims(language, item.key_points or None, item.forbidden_claims or None), "\n"),
        "change": joined([*_changes(task, language), *candidates], "\n\n"),
        "dispute": joined(_dispute(case, language), "\n"),
    }
    for number, passage in enumerate(task.passages, 1):
        sections[passage_name(number).lower()] = _passage(task, passage, language, views)
    return {name: section for name, section in sections.items() if section.html}


def cause_sections(members: Sequence[Waiting], language: Language) -> dict[str, RichText]:
    """Renders one example of a change, and each item that it touched with what would become of it."""
    # A rename is the same everywhere, so it is the example. Any other change is shown with each item.
    beyond = [any(not cause.rename for cause in one.diagnosis.causes) for one in members]
    example = members[beyond.index(min(beyond))]
    items = (
        _member(number, one, language, with_change=shown and one is not example)
        for number, (one, shown) in enumerate(zip(members, beyond, strict=True), 1)
    )
    return {
        "change": joined(_changes(example.case.task, language), "\n\n"),
        "question": joined(items, "\n\n"),
    }


def _member(number: int, waiting: Waiting, language: Language, *, with_change: bool) -> RichText:
    task = waiting.case.task
    old, new = task.item, waiting.update.item if waiting.update else task.item
    lines: list[RichText] = []
    for before, after in zip(_item_lines(old, language), _item_lines(new, language), strict=True):
        lines += [before] if before == after else [before.tagged("del"), after.tagged("ins")]
    changes = _changes(task, language) if with_change else ()
    return joined([plain(str(number)).tagged("b"), *lines, *changes], "\n")


def _item_lines(item: Item, language: Language) -> list[RichText]:
    return [
        joined((_named(language, f"role.{one.role}", one.content) for one in item.history), "\n"),
        _named(language, "section.question", item.question),
        _named(language, "section.answer", item.ground_truth_answer or WORDING[language]["no answer"]),
        joined(_claims(language, item.key_points or None, item.forbidden_claims or None), "\n"),
    ]


def old_and_new(change: Change, language: Language) -> RichText:
    """Renders both texts of a change, with the words that differ marked."""
    old = _marked(change.old, change.removed, "[-{}-]", "del")
    new = _marked(change.new, change.added, "{{+{}+}}", "ins") if change.new else WORDING[language]["gone"]
    return joined([_named(language, "old", old), _named(language, "new", new)], "\n")


def _named(language: Language, name: str, value: RichText | str) -> RichText:
    return joined([WORDING[language][name], WORDING[language]["colon"], value])


def _asker(task: Task, language: Language) -> RichText | str:
    if not (asker := task.item.asker):
        return ""
    scopes = _named(language, "scopes", ", ".join(asker.scopes) or "-")
    return joined([_named(language, "asker", asker.role or "-"), scopes], "\n")


def _claims(
    language: Language, key_points: Sequence[Claim] | None, forbidden: Sequence[Claim] | None
) -> Iterator[RichText]:
    words = WORDING[language]
    for name, claims in (("key points", key_points), ("forbidden claims", forbidden)):
        if claims is not None:
            yield _named(language, name, words["semicolon"].join(map(str, claims)) or words["nothing"])


def _dispute(case: Case, language: Language) -> Iterator[RichText]:
    layer, beside_labels = case.layer or "label", set()
    if layer == "arbitration":
        rows = latest(case.rows, "label", case.settings)
        beside_labels = {rows[by].note for by in case.labels}
        # Sorted by their words, so that the order does not tell who gave which.
        labels = sorted(_label(label, rows[by].note, language) for by, label in case.labels.items())
        yield stacked(joined(["• ", label]).tagged("li", "margin:.4em 0") for label in labels).tagged("ul")
    yield from (_named(language, "ask.note", note) for note in case.notes if note not in beside_labels)
    # A platform cannot keep a record from one person, and their answer would not count.
    if people := case.involved(layer) or list(case.labels):
        yield _named(language, "leave", ", ".join(sorted(people)))
    if layer == "audit" and (experts := case.settings.experts):
        yield _named(language, "experts", ", ".join(experts))


def _label(label: Label, note: str | None, language: Language) -> RichText:
    words = WORDING[language]
    cited = [*map(passage_name, label.cited), *(f"“{span.quote}”" for span in label.quotes)]
    verdict = words["holds" if label.answer_holds else "wrong"]
    parts: list[RichText | str] = [
        words[label.expected_behavior],
        _named(language, "cites", ", ".join(cited) or words["nothing"]),
        _named(language, "rewritten", label.answer) if label.answer else verdict,
        *_claims(language, label.key_points, label.forbidden_claims),
    ]
    parts += [_named(language, "section.question", label.asking.question)] if label.asking else []
    noted = _named(language, "ask.note", note) if note else ""
    return joined([*([words["retire"]] if label.retire else parts), noted], "\n   ")


def _changes(task: Task, language: Language) -> Iterator[RichText]:
    words = WORDING[language]
    for anchor in task.changes:
        change = anchor.change or Change(anchor.span.quote, anchor.text)
        reason = joined([anchor.span.doc_id, words["colon"], _reason(anchor, language)])
        yield joined([reason.tagged("small"), old_and_new(change, language)], "\n")
    for number, new in task.new_text.items():
        difference = old_and_new(new.change, language) if new.change else ""
        yield joined([words[new.kind].format(passage_name(number)), difference], "\n")
    if task.judged.lost_documents:
        yield plain(task.judged.document_problem)
    if task.judged.access_problem:
        yield plain(task.judged.access_problem if language == "en" else words["access"])


def _reason(anchor: Anchor, language: Language) -> str:
    """An anchor's own reason is in English. Other languages word it from the verdict and the facts."""
    if language == "en":
        return anchor.reason
    words = WORDING[language]
    facts = "、".join(words[f"fact.{fact}"] for fact in anchor.change.facts) if anchor.change else ""
    among = words["among"].format(facts) if facts and anchor.place else ""
    moved = anchor.place and anchor.place.doc_id != anchor.span.doc_id and anchor.place.doc_id
    return words[f"verdict.{anchor.verdict}"] + among + (words["now in"].format(moved) if moved else "")


def _passage(task: Task, passage: OfferedPassage, language: Language, views: Views) -> RichText:
    excerpt, view = passage.excerpt, views(passage.excerpt.place.doc_id)
    title = " > ".join([excerpt.place.doc_id, *excerpt.around.headings])
    title += WORDING[language]["new text"] * any(new.place == excerpt.place for new in task.judged.new_text)
    above = [title if excerpt.readable else title + WORDING[language]["barred"]]
    for label in excerpt.around.labels:
        if not label.startswith(_SHOWN_BY_THE_TABLE):
            above.append(label.partition(": ")[2] if label.startswith(_LABEL_KINDS) else label)
    seen = view.from_document(excerpt.place.start_char, excerpt.place.end_char)
    before, after = trimmed(task, excerpt)
    is_chunk = passage.origin.coarse or (task.prelabel is not None and "\n" in excerpt.text)
    # A quote of nothing but markup has no words that a reader sees.
    body = (
        laid_out(view, seen, None if is_chunk else (len(before), len(after)))
        if seen[0] < seen[1]
        else joined([before, plain(excerpt.text).tagged("mark"), after]).tagged("pre")
    )
    return stacked([joined(above, "\n").tagged("small"), body])


def _marked(text: str, differing: Sequence[str], pattern: str, tag: str) -> RichText:
    pieces: list[RichText | str] = []
    for words in differing:
        before, found, text = text.partition(pattern.format(words))
        pieces += [before, plain(words).tagged(tag) if found else ""]
    return joined([*pieces, text])
