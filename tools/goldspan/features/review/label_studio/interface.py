"""A form as a labelling interface, and a record as the data of a task.

A project has one interface. So that tasks with other passages can share it, it is that of a roomy form, and
each task's data says which of its sections, questions and options are there.
"""

import json
from dataclasses import replace
from itertools import zip_longest
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from goldspan.features.review.backend import NewRecord
from goldspan.features.review.forms.form import NOTICE, VARYING, Form, FormQuestion, passage_name, roomy_form
from goldspan.features.review.forms.rich_text import plain
from goldspan.features.review.forms.wording import WORDING

TICKET, EXTERNAL_ID = "goldspan_ticket", "goldspan_id"
BOX, TEXT = "box_", "text_"
"""Before a name in a task's data: what a box starts with, and a passage as its document has it."""
ASK, OPTIONS = "ask_", "options_"
"""Before the name of a question that varies: its title, empty if it is not asked, and its options."""
SEVERAL = "several_"
"""Before the name of a question with many answers. Label Studio gives a list for a single choice too."""
# Every task must have every section, so those that a record lacks are empty, and hidden.
_STYLE = """
.goldspan-sections [class*=htx-richtext] { white-space: pre-wrap; overflow-wrap: anywhere; }
.goldspan-section:has(.goldspan-shown [class*=htx-richtext]:empty) { display: none; }
.goldspan-question:has(.goldspan-title :empty) { display: none; }
"""
_HEADING = "font-size:1em;font-weight:600;line-height:1.3;margin:1em 0 .3em"


def labelling_interface(form: Form, marker: str) -> str:
    """Builds a project's XML: the sections, and beside them the questions. `marker` is the root's class."""
    root = Element("View", className=marker, style="display:flex;flex-wrap:wrap;gap:0 2em")
    SubElement(root, "Style").text = _STYLE
    shown = SubElement(root, "View", className="goldspan-sections", style="flex:3 1 22em;min-width:0")
    passages = _passage_names(form)
    for name, title in form.sections:
        section = SubElement(shown, "View", className="goldspan-section")
        SubElement(section, "Header", value=title, style=_HEADING)
        body = SubElement(section, "View", className="goldspan-shown")
        SubElement(body, "HyperText", name=f"shown_{name}", value=f"${name}", inline="true")
        if name in passages:
            _add_marking(section, name, WORDING[form.language])
    asked = SubElement(root, "View", style="flex:2 1 18em;min-width:0")
    for question in form.questions:
        _add_question(asked, question)
    indent(root)
    return tostring(root, encoding="unicode")


def task_data(new: NewRecord, form: Form) -> dict[str, Any]:
    """Gives a record its shape. The question comes first, as the first column of the list of tasks."""
    room, asked = roomy_form(form), {one.name: one for one in form.questions}
    shown = dict.fromkeys(["question", *(name for name, _ in room.sections)], "")
    shown |= {name: section.html for name, section in new.sections.items()} | notice_data(new.notice)
    boxes = {BOX + one.name: new.prefilled.get(one.name, "") for one in room.questions if one.kind == "text"}
    texts = {
        TEXT + name: text for name, text in zip_longest(_passage_names(room), new.passages, fillvalue="")
    }
    varying: dict[str, object] = {}
    for one in (one for one in room.questions if one.name in VARYING):
        own = asked.get(one.name, replace(one, title="", options=()))
        varying[ASK + one.name] = own.title
        if one.kind != "text":
            varying[OPTIONS + one.name] = [{"value": words, "alias": value} for value, words in own.options]
    ticket = json.dumps(new.ticket.stored(), ensure_ascii=False)
    return shown | boxes | texts | varying | {EXTERNAL_ID: new.external_id, TICKET: ticket}


def notice_data(notice: str) -> dict[str, str]:
    """The part of a task's data that shows a notice."""
    return {NOTICE: plain(notice).html}


def _passage_names(form: Form) -> list[str]:
    possible = {passage_name(number).lower() for number in range(1, len(form.sections))}
    return [name for name, _ in form.sections if name in possible]


def _add_marking(section: Element, name: str, words: dict[str, str]) -> None:
    """Words are marked in the document's own text, since offsets into laid-out HTML would fit no document."""
    panel = SubElement(SubElement(section, "Collapse"), "Panel", value=words["ask.mark"])
    inner = SubElement(panel, "View")
    labels = SubElement(inner, "Labels", name=f"mark_{name}", toName=TEXT + name)
    SubElement(labels, "Label", value=words["evidence"], background="#e0a800")
    SubElement(inner, "Text", name=TEXT + name, value=f"${TEXT}{name}", saveTextResult="yes")


def _add_question(parent: Element, question: FormQuestion) -> None:
    varies, parent = question.name in VARYING, SubElement(parent, "View", className="goldspan-question")
    title = f"${ASK}{question.name}" if varies else question.title
    SubElement(SubElement(parent, "View", className="goldspan-title"), "Header", value=title, style=_HEADING)
    control = {"name": SEVERAL * (question.kind == "many") + question.name, "toName": "shown_question"}
    if question.kind == "text":
        # A box's own value is submitted as it stands. A prediction would need a click before any edit.
        box = {"value": f"${BOX}{question.name}", "rows": "2", "maxSubmissions": "1", "editable": "true"}
        SubElement(parent, "TextArea", control | box, showSubmitButton="false")
        return
    kind = {"choice": "multiple" if question.kind == "many" else "single-radio", "showInline": "true"}
    required = {"required": "true", "requiredMessage": question.title} if question.required else {}
    choices = SubElement(parent, "Choices", control | kind | required)
    if varies:
        choices.set("value", f"${OPTIONS}{question.name}")
        return
    for value, words in question.options:
        SubElement(choices, "Choice", value=words, alias=value)
