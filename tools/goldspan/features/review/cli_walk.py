"""`review start`: the dialogue."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import get_args

import click

from goldspan.core.model.errors import InputError
from goldspan.core.model.item import Behavior
from goldspan.core.text.messages import counted
from goldspan.features.review.decide import Decision, as_seen, decide
from goldspan.features.review.leads import dismiss, dismiss_document
from goldspan.features.review.listing import load_queue
from goldspan.features.review.render import decided_text, dismissed_text
from goldspan.features.review.render_tasks import task_text
from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.causes import causes_of, groups
from goldspan.features.review.rules.labels import proposal_flaw
from goldspan.features.review.rules.task import Task
from goldspan.services.repository import git
from goldspan.services.repository.project import Project
from goldspan.services.terminal.console import say

_ACTIONS = {
    "a": "accept",
    "g": "group",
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


def passage_numbers(text: str) -> tuple[int, ...]:
    """Reads typed passage numbers, such as `1,3`, `C2` or `none`."""
    words = text.replace(",", " ").replace("，", " ").lower().split()
    if words == ["none"]:
        return ()
    if not words or not all(word.removeprefix("c").isdecimal() for word in words):
        raise click.BadParameter("give numbers, such as 1,3, or `none`")
    return tuple(int(word.removeprefix("c")) for word in words)


def walk(project: Project, cases: Sequence[Case], batch: str | None) -> None:
    """Asks for a decision on each case that is open to the person at the terminal."""
    if not cases:
        say("Nothing waits for review.")
        return
    # Without it, arrow keys end up in the answer, and Backspace breaks Chinese characters.
    with suppress(ImportError):
        import readline  # noqa: F401
    person = cases[0].settings.person(git.identity(project.root))
    mine = [case for case in cases if case.is_open_to(person)]
    session = _Session(project, mine, Decision(batch=batch))
    # The end of input and Ctrl-C are ways to stop: what was decided is on disk already.
    with suppress(click.Abort):
        for number, case in enumerate(mine, 1):
            if not session.has_decided(case):
                say(f"\n--- {number} of {len(mine)} ---")
                session.ask(case)
    others = len(cases) - len(mine)
    rest = f"; {others:,} more wait for somebody else or for `goldspan review apply`" if others else ""
    say(f"\n{counted(len(session.done), 'decision')} saved, {len(mine) - len(session.done):,} left{rest}.")


class _Session:
    def __init__(self, project: Project, cases: Sequence[Case], blank: Decision) -> None:
        self._project, self._groups, self._blank = project, groups(cases), blank
        self.done: set[tuple[str | None, str]] = set()

    def has_decided(self, case: Case) -> bool:
        return not self.done.isdisjoint(as_seen([case]))

    def ask(self, case: Case) -> None:
        say(task_text(case))
        while (action := self._action(case)) != "s":
            if action == "q":
                raise click.Abort
            try:
                if action == "f":
                    self._find()
                    continue
                if action == "d":
                    self._dismiss(case)
                    return
                seen = as_seen(self._group(case) if action == "g" else [case])
                say(decided_text(decide(self._project, seen, self._decision(case, action))))
                self.done.update(seen)
                return
            except InputError as error:
                say(str(error), err=True)
                if error.findings[0].code in ("changed-again", "retired", "settled", "unknown-item"):
                    self._ask_afresh(case)
                    return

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
        if not self.has_decided(case):
            self._ask_afresh(case)

    def _ask_afresh(self, case: Case) -> None:
        with suppress(InputError):
            [fresh] = load_queue(self._project, case.task.judged.entry.testset, [case.item_id]).cases
            if fresh.layer and (fresh.task.kind != "confirm" or case.task.kind == "confirm"):
                self.ask(fresh)

    def _group(self, case: Case) -> list[Case]:
        """The open cases that the same change touched, if this one may be accepted with them."""
        cause = min(causes_of(case), default="")
        together = [one for one in self._groups.get(cause, ()) if not self.has_decided(one)]
        return together if any(one is case for one in together) else []

    def _action(self, case: Case) -> str:
        task, group = case.shown, len(self._group(case))
        offered = dict(_ACTIONS, g=f"accept all {group} of this cause")
        hidden = {"a": proposal_flaw(task), "g": group < 2, "c": not task.passages}
        hidden |= dict.fromkeys("td", not task.new_text or case.layer != "label")
        if task.new_text:
            offered["a"] = "accept without the new text"
        keys = [key for key in offered if not hidden.get(key)]
        say("\n" + "  ".join(f"[{key}] {offered[key]}" for key in keys))
        names = {name: key for key in keys for name in (key, _ACTIONS[key].split()[0])}
        choice = click.Choice(list(names), case_sensitive=False)
        return names[click.prompt("Your decision", type=choice, show_choices=False)]

    def _decision(self, case: Case, action: str) -> Decision:
        decision, task = self._blank, case.shown
        if action in "agr":
            return replace(decision, retire=action == "r")
        if action == "b":
            behavior = click.prompt("Expected behaviour", type=click.Choice(get_args(Behavior), False))
            decision = replace(decision, behavior=behavior)
        if action == "t":
            decision = _with_new_text(task, decision)
        elif action in "cn" or _needs_passages(task, decision.behavior):
            decision = _with_passages(task, decision, quoting=action == "n")
        if action == "e":
            answer = click.prompt("New answer", value_proc=not_blank).strip()
        else:
            answer = _line("New answer (Enter for none)" if action == "b" else "New answer (Enter keeps it)")
        if answer and task.item.key_points:
            points = re.split("[;；]", _line("Key points, with ; between (Enter keeps those that fit)"))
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
    return replace(decision, cite=cite, quotes=tuple((quote, None, None) for quote in quotes))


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


def not_blank(text: str) -> str:
    """Refuses typed text that holds only white space."""
    if not text.strip():
        raise click.BadParameter("must not be blank")
    return text
