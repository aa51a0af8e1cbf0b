"""A task as the fields of a record. Argilla renders plain text fields as HTML, so all text is escaped."""

import html
from collections.abc import Sequence

from goldspan.core.model.reviews import Layer
from goldspan.core.model.verdict import Change
from goldspan.features.review.argilla.wording import WORDING
from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.describe import DESCRIPTIONS, Language, described, trimmed
from goldspan.features.review.rules.task import Excerpt, Task

_STYLES = {
    "mark": "background:#fff3b0;color:#000",
    "del": "background:#ffd7d5;color:#000",
    "ins": "background:#c6f0cf;color:#000",
    "small": "opacity:.7",
}


def record_fields(case: Case, layer: Layer, language: Language) -> dict[str, str]:
    """Renders a task for Argilla, with no scores, no proposal and, but for the arbiter, nobody's label."""
    task = case.shown
    texts = {
        "history": [f"{turn.role}: {turn.content}" for turn in task.item.history],
        "question": _question(task, language),
        "answer": _answer(task, language),
        "dispute": _dispute(case, layer, language),
    }
    fields = {name: _escaped("\n".join(lines)) for name, lines in texts.items()}
    fields["change"] = "\n\n".join(_changes(task, language))
    fields |= {f"c{n}": _passage(task, one.excerpt, language) for n, one in enumerate(task.passages, 1)}
    return {name: text for name, text in fields.items() if text}


def _question(task: Task, language: Language) -> list[str]:
    item, words = task.item, WORDING[language]
    lines = [item.question]
    if item.asker:
        scopes = ", ".join(item.asker.scopes) or "-"
        lines.append(f"\n{words['asker']}: {item.asker.role or '-'} ({words['scopes']}: {scopes})")
    return lines


def _answer(task: Task, language: Language) -> list[str]:
    item, words = task.item, WORDING[language]
    points = [f"{words['key points']}: {'; '.join(map(str, item.key_points))}"] if item.key_points else []
    lost = (f"{words['not found']}: {quote}" for quote in item.unanchored)
    return [item.ground_truth_answer or words["no answer"], *points, *lost]


def _dispute(case: Case, layer: Layer, language: Language) -> list[str]:
    words = WORDING[language]
    lines = [f"• {text}" for text in described(case, language, "C")] if layer == "arbitration" else []
    # Argilla cannot keep a record from one person, and their answer would not count.
    if people := case.involved(layer) or list(case.labels):
        lines.append(f"{words['leave']}: {', '.join(sorted(people))}")
    if layer == "audit" and (experts := case.settings.experts):
        lines.append(f"{words['experts']}: {', '.join(experts)}")
    return lines


def _changes(task: Task, language: Language) -> list[str]:
    words, blocks = WORDING[language], []
    for anchor in task.changes:
        change = anchor.change or Change(anchor.span.quote, anchor.text)
        old = _marked(change.old, change.removed, "[-{}-]", "del")
        new = _marked(change.new, change.added, "{{+{}+}}", "ins") if anchor.place else words["gone"]
        reason = _tagged("small", f"{anchor.span.doc_id}: {anchor.reason}")
        blocks.append(f"{reason}\n{words['old']}: {old}\n{words['new']}: {new}")
    return [*blocks, _escaped(task.judged.access_problem)] if task.judged.access_problem else blocks


def _passage(task: Task, excerpt: Excerpt, language: Language) -> str:
    before, after = map(_escaped, trimmed(task, excerpt))
    barred = "" if excerpt.readable else f" ({DESCRIPTIONS[language]['barred']})"
    return f"{_tagged('small', excerpt.title)}{barred}\n{before}{_tagged('mark', excerpt.text)}{after}"


def _marked(text: str, differing: Sequence[str], pattern: str, tag: str) -> str:
    pieces = []
    for words in differing:
        before, found, text = text.partition(pattern.format(words))
        pieces += [_escaped(before), _tagged(tag, words) if found else ""]
    return "".join([*pieces, _escaped(text)])


def _tagged(tag: str, text: str) -> str:
    # Argilla moves a field into an unstyled frame if it finds a closing tag in the opening tag's letter case.
    return f'<{tag} style="{_STYLES[tag]}">{_escaped(text)}</{tag.upper()}>'


def _escaped(text: str) -> str:
    return html.escape(text, quote=False)
