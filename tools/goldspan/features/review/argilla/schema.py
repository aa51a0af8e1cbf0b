"""A form and its records in the shapes of Argilla's API."""

import re
from collections.abc import Mapping
from typing import Any

from goldspan.features.review.backend import NewRecord
from goldspan.features.review.forms.form import NOTICE, Form
from goldspan.features.review.forms.rich_text import plain

# Argilla renders such a field as HTML.
_TEXT = {"type": "text", "use_markdown": False}
_CHOICES = {"one": "label_selection", "many": "multi_label_selection"}


def fields(form: Form) -> list[dict[str, Any]]:
    """Defines a dataset's fields. Argilla hides the optional ones that a record lacks."""
    return [
        {"name": name, "title": title, "required": name == "question", "settings": _TEXT}
        for name, title in form.sections
    ]


def questions(form: Form) -> list[dict[str, Any]]:
    """Defines the questions that a dataset asks."""
    defined = []
    for one in form.questions:
        options = [{"value": value, "text": text} for value, text in one.options]
        settings = _TEXT if one.kind == "text" else {"type": _CHOICES[one.kind], "options": options}
        defined.append({"name": one.name, "title": one.title, "required": one.required, "settings": settings})
    return defined


def record(new: NewRecord, question_ids: Mapping[str, str]) -> dict[str, Any]:
    """Gives a record its shape. A suggestion is what a box starts with."""
    shown = {name: _in_place(section.html) for name, section in new.sections.items()}
    return {
        "external_id": new.external_id,
        "fields": shown | notice_field(new.notice),
        "metadata": new.ticket.stored(),
        "suggestions": [
            {"question_id": question_ids[name], "value": text} for name, text in new.prefilled.items()
        ],
    }


def notice_field(notice: str) -> dict[str, str]:
    """The field that shows a notice, if there is one."""
    return {NOTICE: plain(notice).html} if notice else {}


def _in_place(html: str) -> str:
    """Argilla moves a field into an unstyled frame if it finds a closing tag in the opening tag's case."""
    return re.sub(r"</[a-z]+>", lambda tag: tag[0].upper(), html)
