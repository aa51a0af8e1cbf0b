"""What lies on top of a page: the values of a form, typed notes and rubber stamps."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from pypdfium2 import raw

from goldspan.core.documents.readers.pdf.characters import spelled
from goldspan.core.documents.readers.pdf.drawing import Upright, annotations_of
from goldspan.core.documents.readers.pdf.shapes import Sheet, Style, Word

TICKED, UNTICKED = "☑", "☐"
_PLAIN = Style(10)
_INNER_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")


def add_annotations(sheet: Sheet, page: Any, upright: Upright) -> None:
    """Adds values and typed notes to the page's words, and stamps to its stamps."""
    printed, box = list(sheet.words), raw.FS_RECTF()
    for annotation, kind in annotations_of(page):
        entry = partial(_string, raw.FPDFAnnot_GetStringValue, annotation)
        said = ""
        if kind in (raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_WATERMARK):
            # A standard stamp has only a name, such as `Expired` or `NotApproved`.
            sheet.stamps += filter(None, [_INNER_CAPITAL.sub(" ", entry(b"Name")), entry(b"Contents")])
        elif kind == raw.FPDF_ANNOT_FREETEXT:
            said = entry(b"Contents")
        elif kind == raw.FPDF_ANNOT_WIDGET:
            said = _value(page.formenv, annotation) if page.formenv else entry(b"V")
        if said and raw.FPDFAnnot_GetRect(annotation, box):
            area = upright.box(box.left, box.top, box.right, box.bottom)
            sheet.words.append(_placed(said, area, printed, len(sheet.words)))


def _value(form: Any, widget: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        return TICKED if raw.FPDFAnnot_IsChecked(form, widget) else UNTICKED
    if kind in (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX):
        options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
        chosen = [n for n in options if raw.FPDFAnnot_IsOptionSelected(form, widget, n)]
        if chosen:
            return ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, widget, n) for n in chosen)
    elif kind != raw.FPDF_FORMFIELD_TEXTFIELD:
        return ""
    hidden = raw.FPDFAnnot_GetFormFieldFlags(form, widget) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
    return "" if hidden else _string(raw.FPDFAnnot_GetFormFieldValue, form, widget)


def _placed(said: str, area: tuple[float, float, float, float], printed: list[Word], order: int) -> Word:
    """Puts a value on the line of the nearest word beside it, which is most likely its label."""
    left, top, right, bottom = area
    beside = (word for word in printed if top < word.y and word.y - word.style.size / 2 < bottom)
    label = min(beside, key=lambda word: (word.y // 4, abs(word.right - left)), default=None)
    y, style = (label.y, Style(label.style.size)) if label else (min(bottom, top + _PLAIN.size), _PLAIN)
    return Word(said, left, right, y, style, order, space_before=True, typed_until=right, filled_in=True)


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    size = getter(*arguments, None, 0)
    buffer = (raw.FPDF_WCHAR * (size // 2))()
    getter(*arguments, buffer, size)
    return spelled(" ".join(bytes(buffer)[:-2].decode("utf-16-le", "replace").split()), "")
