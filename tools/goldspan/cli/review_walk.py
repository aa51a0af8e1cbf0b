"""`review start`: the dialogue."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import get_args

import click

from goldspan.model.errors import InputError
from goldspan.model.item import Behavior
from goldspan.render.console import say
from goldspan.render.review_results import decided_text
from goldspan.render.review_tasks import task_text
from goldspan.review.case import Case
from goldspan.storage import git
from goldspan.storage.project import Project
from goldspan.text.plural import counted
from goldspan.workflows.review.decide import Decision, as_seen, decide, of_cause
from goldspan.workflows.review.listing import load_queue

_ACTIONS = {
    "a": "accept",
    "g": "accept the group",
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
    words = text.replace(",", " ").replace("，", " ").lower().split()
    if words == ["none"]:
        return ()
    if not words or not all(word.removeprefix("c").isdecimal() for word in words):
        raise click.BadParameter("give numbers, such as 1,3, or `none`")
    return tuple(int(word.removeprefix("c")) for word in words)


def walk(project: Project, cases: Sequence[Case], batch: str | None) -> None:
    if not cases:
        say("Nothing waits for review.")
        return
    person = cases[0].settings.person(git.identity(project.root))
    mine = [case for case in cases if case.is_open_to(person)]
    session = _Session(project, mine, Decision(batch=batch))
    # The end of input and Ctrl-C are ways to stop: what was decided is on disk already.
    with suppress(click.Abort):
        for number, case in enumerate(mine, 1):
            if as_seen([case]).keys().isdisjoint(session.done):
                say(f"\n--- {number} of {len(mine)} ---")
                session.ask(case)
    others = len(cases) - len(mine)
    rest = f"; {others:,} more wait for somebody else or for `goldspan review apply`" if others else ""
    say(f"\n{counted(len(session.done), 'decision')} saved, {len(mine) - len(session.done):,} left{rest}.")


class _Session:
    def __init__(self, project: Project, cases: Sequence[Case], blank: Decision) -> None:
        self._project, self._cases, self._blank = project, cases, blank
        self.done: set[tuple[str | None, str]] = set()

    def ask(self, case: Case) -> None:
        say(task_text(case))
        while (action := self._action(case)) != "s":
            if action == "q":
                raise click.Abort
            try:
                if action == "f":
                    self._find()
                    continue
                seen = as_seen(self._group(case) if action == "g" else [case])
                say(decided_text(decide(self._project, seen, self._decision(case, action))))
                self.done.update(seen)
                return
            except InputError as error:
                say(str(error), err=True)
                if error.findings[0].code in ("changed-again", "retired", "settled", "unknown-item"):
                    self._ask_afresh(case)
                    return

    def _ask_afresh(self, case: Case) -> None:
        with suppress(InputError):
            [fresh] = load_queue(self._project, case.task.judged.entry.testset, [case.item_id]).cases
            if fresh.layer and (fresh.task.kind != "confirm" or case.task.kind == "confirm"):
                self.ask(fresh)

    def _group(self, case: Case) -> list[Case]:
        """The open cases that the same change touched, if this one may be accepted with them."""
        if not case.task.changes:
            return []
        together, _ = of_cause(self._cases, case.task.changes[0].cause)
        together = [one for one in together if as_seen([one]).keys().isdisjoint(self.done)]
        return together if any(one is case for one in together) else []

    def _action(self, case: Case) -> str:
        offered = dict(_ACTIONS, g=f"accept all {len(self._group(case))} of this cause")
        hidden = {"a": not case.task.proposal and case.task.item.expected_behavior != "abstain"}
        hidden |= {"g": len(self._group(case)) < 2, "c": not case.task.passages}
        offered = {key: text for key, text in offered.items() if not hidden.get(key)}
        say("\n" + "  ".join(f"[{key}] {text}" for key, text in offered.items()))
        names = {name: key for key in offered for name in (key, _ACTIONS[key].split()[0]) if name != "accept"}
        names |= {"accept": "a"} if "a" in offered else {}
        return names[click.prompt("Your decision", type=click.Choice(list(names), False), show_choices=False)]

    def _decision(self, case: Case, action: str) -> Decision:
        decision, task = self._blank, case.shown
        if action in "agr":
            return replace(decision, retire=action == "r")
        if action == "b":
            behavior = click.prompt("Expected behaviour", type=click.Choice(get_args(Behavior), False))
            decision = replace(decision, behavior=behavior)
        needs_passages = not task.proposal and (decision.behavior or task.item.expected_behavior) != "abstain"
        if action == "c" or (
            task.passages and (needs_passages or (action == "n" and len(task.passages) > 1))
        ):
            cite = click.prompt("Passages to cite (such as 1,3, or none)", value_proc=passage_numbers)
            decision = replace(decision, cite=cite)
        if action == "n" or (needs_passages and not decision.cite):
            quotes = iter(lambda: _line("Quote, word for word (Enter when done)"), "")
            decision = replace(decision, quotes=tuple((quote, None, None) for quote in quotes))
            if not (decision.quotes or decision.cite or decision.behavior):
                raise InputError.of("usage", "no passage was given", "Choose again.")
        if action == "e":
            answer = click.prompt("New answer", value_proc=_required)
        else:
            answer = _line("New answer (Enter for none)" if action == "b" else "New answer (Enter keeps it)")
        points = (
            _line("Key points, with ; between (Enter keeps those that fit)")
            if answer and task.item.key_points
            else ""
        )
        key_points = tuple(filter(None, map(str.strip, points.replace("；", ";").split(";"))))
        return replace(decision, answer=answer or None, key_points=key_points or None)

    def _find(self) -> None:
        from goldspan.workflows.find import find

        passages = find(Project(self._project.root), click.prompt("Words"))
        say("\n".join(f"  {one.doc_id} > {one.headings}\n    {one.text}" for one in passages) or "No match.")


def _line(question: str) -> str:
    return str(click.prompt(question, default="", show_default=False)).strip()


def _required(text: str) -> str:
    if not text.strip():
        raise click.BadParameter("must not be blank")
    return text.strip()
