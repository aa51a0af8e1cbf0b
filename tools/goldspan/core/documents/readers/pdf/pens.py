"""How one of a page's text objects is drawn: its font, its direction, and whether it is a stamp."""

import math
import re
from ctypes import c_double, c_int, c_uint, c_ulong, create_string_buffer
from typing import Any, Literal, NamedTuple

from pypdfium2 import raw

from goldspan.core.documents.readers.pdf.drawing import Upright
from goldspan.core.documents.readers.pdf.shapes import Style

_BOLD = re.compile(r"(?i)bold|black|heavy|demi|-medi\b|cmbx|cmb\d|sfbx")
_FIXED_WIDTH = re.compile(r"(?i)mono(?!type)|courier|consol|menlo|monaco|nimbusmon|cm\w{0,2}tt|sftt")
_NAME_BYTES = 256
# Degrees. The text that OCR lays over a scan is never quite straight.
_SKEW = 8
# A level watermark is large, and pale or transparent.
_LEAST_WATERMARK_SIZE = 30
_PALE = 170

Role = Literal["text", "invisible", "stamp", "sideways"]


class Pen(NamedTuple):
    """What the glyphs of one text object share."""

    style: Style
    y: float
    font: str
    role: Role


def pen_at(text: Any, index: int, text_object: Any, upright: Upright) -> Pen:
    """Describes the text object that starts at this character."""
    matrix, x, y, name = raw.FS_MATRIX(), c_double(), c_double(), create_string_buffer(_NAME_BYTES)
    raw.FPDFText_GetMatrix(text, index, matrix)
    raw.FPDFText_GetCharOrigin(text, index, x, y)
    raw.FPDFText_GetFontInfo(text, index, name, _NAME_BYTES, c_int())
    font = name.value.decode(errors="replace").rpartition("+")[2]
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    size = max(round(abs(raw.FPDFText_GetFontSize(text, index)) * scale, 1), 1)
    mode = raw.FPDFTextObj_GetTextRenderMode(text_object)
    bold = mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE or bool(_BOLD.search(font))
    style = Style(size, bold, bool(_FIXED_WIDTH.search(font)), artifact=_is_artifact(text_object))
    angle = math.degrees(math.atan2(matrix.b, matrix.a) - math.atan2(upright.sin, upright.cos))
    role: Role = "invisible" if mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE else "text"
    if _SKEW < angle % 90 < 90 - _SKEW or (size >= _LEAST_WATERMARK_SIZE and _is_pale(text, index)):
        role = "stamp"
    elif _SKEW < angle % 360 < 360 - _SKEW:
        role = "sideways"
    return Pen(style, upright.point(x.value, y.value)[1], font, role)


def _is_pale(text: Any, index: int) -> bool:
    red, green, blue, alpha = c_uint(), c_uint(), c_uint(), c_uint()
    raw.FPDFText_GetFillColor(text, index, red, green, blue, alpha)
    # White text is a title on a dark ground.
    return alpha.value < _PALE or _PALE < min(red.value, green.value, blue.value) < 250


def _is_artifact(text_object: Any) -> bool:
    for number in range(raw.FPDFPageObj_CountMarks(text_object)):
        name, length = (raw.FPDF_WCHAR * _NAME_BYTES)(), c_ulong()
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(text_object, number), name, _NAME_BYTES, length)
        if bytes(name)[: length.value] == "Artifact\0".encode("utf-16-le"):
            return True
    return False
