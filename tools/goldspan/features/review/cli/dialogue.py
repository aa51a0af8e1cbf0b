"""`review start`: the dialogue."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import get_args

import click

from goldspan.core.model.errors import InputError
from goldspan.core.model.item import Behavior
from goldspan.core.text.messages import counted
from goldspan.core.text.sentences import sentence_spans
from goldspan.features.review.cli.options import not_blank, passage_numbers
from goldspan.features.review.decide import Decision, as_seen, decide
from goldspan.features.review.leads import dismiss, dismiss_document
from goldspan.features.review.listing import load_queue
from goldspan.features.review.offers import with_candidates, with_updates
from goldspan.features.review.render import decided_text, dismissed_text, replaced_text
from goldspan.features.review.render_tasks import rewording_lines, task_text
from goldspan.features.review.replacing import replace_words
from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.labels import proposal_flaw
from goldspan.features.review.rules.task import Task
from goldspan.features.review.rules.together import CauseGroup
from goldspan.features.review.rules.waiting import Waiting
from goldspan.services.repository import git
from goldspan.services.repository.project import Project
from goldspan.services.terminal.console import say

_ACTIONS = {
    "a": "accept",
    "u": "update as suggested",
    "g": "group",
    "p": "pick a candidate",
    "t": "take new text",
    "d": "dismiss new text",
    "c": "choose passages",
    "n": "narrow or quote",
    "e": "edit the answer",
    "b": "behaviour",
    "f": "find",
    "r": "retire",
    "s": "skip",
    "q": "quit",
}
_REWORDINGS_SHOWN = 10
# A candidate with more sentences than this is likely a whole chunk.
_FEW_SENTENCES = 2


def walk(project: Project, waiting: Sequence[Waiting], batch: str | None) -> None:
    """Asks for a decision on each case that is open to the person at the terminal."""
    if not waiting:
        say("Nothing waits for review.")
        return
    # Without it, arrow keys end up in the answer, and Backspace breaks Chinese characters.
    with suppress(ImportError):
        import readline  # noqa: F401
    person = waiting[0].case.settings.person(git.identity(project.root))
    mine = [one for one in waiting if one.case.is_open_to(person)]
    session = _Session(project, mine, Decision(batch=batch))
    # The end of input and Ctrl-C are ways to stop: what was decided is on disk already.
    with suppress(click.Abort):
        for number, one in enumerate(mine, 1):
            if one.key not in session.done:
                say(f"\n--- {number} of {len(mine)} ---")
                session.ask(one)
    others = len(waiting) - len(mine)
    rest = f"; {others:,} more wait for somebody else or for `goldspan review apply`" if others else ""
    say(f"\n{counted(len(session.done), 'decision')} saved, {len(mine) - len(session.done):,} left{rest}.")


class _Session:
    def __init__(self, project: Project, waiting: Sequence[Waiting], blank: Decision) -> None:
        self._project, self._waiting, self._blank = project, waiting, blank
        self.done: set[tuple[str | None, str]] = set()

    def ask(self, waiting: Waiting) -> None:
        say(task_text(waiting))
        while (action := self._action(waiting)) != "s":
            if action == "q":
                raise click.Abort
            try:
                if action == "f":
                    self._find()
                    continue
                if action == "d":
                    self._dismiss(waiting.case)
                elif action == "g":
                    self._settle(self._group(waiting))
                    if waiting.key not in self.done:
                        continue
                else:
                    self._decide([waiting], self._decision(waiting, action))
                return
            except InputError as error:
                say(str(error), err=True)
                if error.findings[0].code in ("changed-again", "retired", "settled", "unknown-item"):
                    self._ask_afresh(waiting.case)
                    return

    def _decide(self, waiting: Sequence[Waiting], decision: Decision) -> None:
        seen = as_seen([one.case for one in waiting])
        say(decided_text(decide(self._project, seen, decision)))
        self.done.update(seen)

    def _settle(self, group: CauseGroup) -> None:
        """Accepts a cause's items, and offers its replacement for their words and for those of others."""
        for one in group.updated[:_REWORDINGS_SHOWN]:
            lines = rewording_lines(one.case.shown.item, one.update.item) if one.update else ()
            say("\n".join([one.case.item_id, *lines]))
        asked = f"Reword {counted(len(group.updated), 'item')} in this way"
        updating = bool(group.updated) and click.confirm(asked, default=True)
        if settled := group.settled(updating=updating):
            self._decide(settled, with_updates(self._blank, settled if updating else ()))
        for rename in group.renames if updating or not group.updated else ():
            if (others := replace_words(self._project, rename, dry_run=True)).items:
                say(replaced_text(others, dry_run=True))
                if click.confirm(f"These say {rename.old} too. Reword them"):
                    replace_words(self._project, rename)

    def _dismiss(self, case: Case) -> None:
        task, testset = case.task, case.task.judged.entry.testset
        numbers = _new_passages(task, "dismiss")
        documents = {task.new_text[n].place.doc_id for n in numbers if n in task.new_text}
        if len(documents) == 1 and click.confirm(f"All of {min(documents)}, for every item"):
            dismissed = dismiss_document(self._project, min(documents))
        else:
            dismissed = dismiss(self._project, case.item_id, numbers, testset, task.seen)
        say(dismissed_text(dismissed))
        waiting = as_seen(load_queue(self._project).cases)
        self.done.update({(one.testset, one.id) for one in dismissed} - waiting.keys())
        if (testset, case.item_id) not in self.done:
            self._ask_afresh(case)

    def _ask_afresh(self, case: Case) -> None:
        with suppress(InputError):
            [fresh] = load_queue(self._project, case.task.judged.entry.testset, [case.item_id]).waiting
            if fresh.case.layer and (fresh.case.task.kind != "confirm" or case.task.kind == "confirm"):
                self.ask(fresh)

    def _group(self, waiting: Waiting) -> CauseGroup:
        """The open cases that the same changes touched."""
        return CauseGroup.of(
            waiting.diagnosis.causes, (one for one in self._waiting if one.key not in self.done)
        )

    def _action(self, waiting: Waiting) -> str:
        case, task, group = waiting.case, waiting.case.shown, self._group(waiting)
        together = group.settled(updating=True)
        offered = dict(_ACTIONS, g=f"accept all {len(together)}: {group.label}")
        hidden = {
            "a": proposal_flaw(task),
            "u": not waiting.update,
            "g": len(together) < 2 or not any(one is waiting for one in together),
            "p": not waiting.substitutes,
            "c": not task.passages,
        }
        hidden |= dict.fromkeys("td", not task.new_text or case.layer != "label")
        if task.new_text:
            offered["a"] = "accept without the new text"
        if task.prelabel and task.prelabel.reason == "missed":
            offered["a"] = "accept with all the alternatives"
        keys = [key for key in offered if not hidden.get(key)]
        say("\n" + "  ".join(f"[{key}] {offered[key]}" for key in keys))
        names = {name: key for key in keys for name in (key, _ACTIONS[key].split()[0])}
        choice = click.Choice(list(names), case_sensitive=False)
        return names[click.prompt("Your decision", type=choice, show_choices=False)]

    def _decision(self, waiting: Waiting, action: str) -> Decision:
        decision, task = self._blank, waiting.case.shown
        if action == "u":
            return with_updates(decision, [waiting])
        if action in "ar":
            return replace(decision, retire=action == "r")
        if action == "b":
            behavior = click.prompt("Expected behaviour", type=click.Choice(get_args(Behavior), False))
            decision = replace(decision, behavior=behavior)
        if action == "t":
            decision = _with_new_text(task, decision)
        elif action == "p":
            asked = "Candidates to cite (such as 1,3)"
            numbers = click.prompt(asked, value_proc=passage_numbers) if waiting.substitutes[1:] else (1,)
            decision = with_candidates(decision, waiting, numbers)
        elif action in "cn" or _needs_passages(task, decision.behavior):
            decision = _with_passages(task, decision, quoting=action == "n")
        if action == "e":
            answer = click.prompt("New answer", value_proc=not_blank).strip()
        else:
            answer = _line("New answer (Enter for none)" if action == "b" else "New answer (Enter keeps it)")
        if answer and (task.item.key_points or task.item.status == "draft"):
            otherwise = "keeps those that fit" if task.item.key_points else "for none"
            points = re.split("[;；]", _line(f"Key points, with ; between (Enter {otherwise})"))
            decision = replace(decision, key_points=tuple(filter(None, map(str.strip, points))) or None)
        return replace(decision, answer=answer or None)

    def _find(self) -> None:
        from goldspan.services.search.find import find

        passages = find(Project(self._project.root), click.prompt("Words"))
        say("\n".join(f"  {one.doc_id} > {one.headings}\n    {one.text}" for one in passages) or "No match.")


def _needs_passages(task: Task, behavior: Behavior | None) -> bool:
    behavior = behavior or task.item.expected_behavior
    return behavior != "abstain" and (task.proposal is None or (not task.proposal and behavior != "clarify"))


def _with_passages(task: Task, decision: Decision, *, quoting: bool) -> Decision:
    cite: tuple[int, ...] = ()
    if len(task.passages) > (1 if quoting else 0):
        cite = click.prompt("Passages to cite (such as 1,3, or none)", value_proc=passage_numbers)
    asking = quoting or not cite
    quotes = list(iter(lambda: _line("Quote, word for word (Enter when done)"), "")) if asking else []
    narrowed = () if asking else (quote for number in cite for quote in _narrowed(task, number))
    return replace(decision, cite=cite, quotes=(*((quote, None, None) for quote in quotes), *narrowed))


def _narrowed(task: Task, number: int) -> Iterator[tuple[str, str, int]]:
    """Asks which sentences of a long candidate answer, so that the evidence is not a whole chunk."""
    if not (task.prelabel and 0 < number <= len(task.passages)) or task.passages[number - 1].holds:
        return
    excerpt = task.passages[number - 1].excerpt
    if len(spans := sentence_spans(excerpt.text)) <= _FEW_SENTENCES:
        return
    say("\n".join(f"  {n}. {' '.join(excerpt.text[a:b].split())}" for n, (a, b) in enumerate(spans, 1)))

    def checked(text: str) -> tuple[int, ...]:
        numbers = passage_numbers(text) if text.strip() else ()
        if not all(1 <= n <= len(spans) for n in numbers):
            raise click.BadParameter(f"give numbers from 1 to {len(spans)}")
        return numbers

    asked = f"Sentences of [{number}] that answer (such as 2,3; Enter for all)"
    chosen = sorted(set(click.prompt(asked, default="", show_default=False, value_proc=checked)))
    for _, neighbours in groupby(enumerate(chosen), lambda pair: pair[1] - pair[0]):
        run = [spans[n - 1] for _, n in neighbours]
        yield excerpt.text[run[0][0] : run[-1][1]], excerpt.place.doc_id, excerpt.place.start_char + run[0][0]


def _with_new_text(task: Task, decision: Decision) -> Decision:
    decision = replace(decision, adopt=_new_passages(task, "take"))
    evidence = task.proposal or ()
    if not evidence or task.item.expected_behavior == "refuse":
        return decision
    ways = click.Choice(["evidence", "alternative", "replacement"], False)
    way = click.prompt("As further evidence, an alternative or a replacement", type=ways)
    if way == "evidence":
        return decision
    numbers = click.Choice(list(map(str, evidence)))
    other = evidence[0] if len(evidence) == 1 else int(click.prompt("For which passage", type=numbers))
    if way == "alternative":
        return replace(decision, alternative_to=other)
    return replace(decision, cite=tuple(number for number in evidence if number != other))


def _new_passages(task: Task, verb: str) -> tuple[int, ...]:
    numbers = tuple(task.new_text)
    if len(numbers) > 1:
        asked = f"Passages to {verb} (of {', '.join(map(str, numbers))})"
        numbers = click.prompt(asked, value_proc=passage_numbers)
    if not numbers:
        raise InputError.of("usage", "no passage was chosen", "Give its number.")
    return numbers


def _line(question: str) -> str:
    return str(click.prompt(question, default="", show_default=False)).strip()
