"""A page apart from its text: which way is up, its drawn lines, and whether it is only a picture."""

import math
from collections import Counter
from collections.abc import Iterator
from ctypes import c_float, c_int
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from goldspan.core.documents.readers.pdf.shapes import Sheet, Stroke

_DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_GLYPHS_SAMPLED = 50
_THICKEST_LINE = 2.5
# A path with more segments, or a page with more paths, is a drawing and not the lines of a table.
_MOST_SEGMENTS = 600
_MOST_PATHS = 5000
# A scan may carry a typed page number or a stamp.
_MOST_CHARACTERS_ON_SCAN = 60


class Upright(NamedTuple):
    """Turns the file's coordinates so that most of the page's text runs from left to right."""

    cos: int
    sin: int
    top: float = 0
    height: float = 0

    @classmethod
    def of(cls, page: Any, text: Any) -> "Upright":
        """Finds the direction of a page's text. A slanted stamp has no say."""
        count, matrix, votes = text.count_chars(), raw.FS_MATRIX(), Counter[int]()
        for index in range(0, count, count // _GLYPHS_SAMPLED + 1):
            if not raw.FPDFText_IsGenerated(text, index) and raw.FPDFText_GetMatrix(text, index, matrix):
                quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
                votes[round(quarters) % 4] += abs(quarters - round(quarters)) < 0.1
        turn = cls(*_DIRECTIONS[max(range(4), key=votes.__getitem__)])
        _, top, _, bottom = turn.box(*page.get_bbox())
        return turn._replace(top=top, height=bottom - top)

    def point(self, x: float, y: float) -> tuple[float, float]:
        """Maps a point of the file."""
        return x * self.cos + y * self.sin, x * self.sin - y * self.cos - self.top

    def box(self, x: float, y: float, other_x: float, other_y: float) -> tuple[float, float, float, float]:
        """Maps two opposite corners to left, top, right and bottom."""
        (x, y), (other_x, other_y) = self.point(x, y), self.point(other_x, other_y)
        return min(x, other_x), min(y, other_y), max(x, other_x), max(y, other_y)


def add_strokes(sheet: Sheet, page: Any, upright: Upright) -> None:
    """Records the lines that may border a cell or strike out words."""
    paths = list(_objects(page, raw.FPDF_PAGEOBJ_PATH))
    for path, matrix in paths if len(paths) <= _MOST_PATHS else ():
        for corners in _lines(path, matrix):
            left, top, right, bottom = upright.box(*corners)
            if bottom - top <= _THICKEST_LINE < right - left:
                sheet.across.append(Stroke((top + bottom) / 2, left, right))
            elif right - left <= _THICKEST_LINE < bottom - top:
                sheet.upright.append(Stroke((left + right) / 2, top, bottom))
    for left, top, right, bottom in (upright.box(*corners) for corners in _struck_areas(page)):
        sheet.across.append(Stroke((top + bottom) / 2, left, right))
    sheet.across.sort()
    sheet.upright.sort()


def is_picture(sheet: Sheet, page: Any) -> bool:
    """Whether the page shows something, and has next to no text."""
    if not sheet.words:
        return bool(raw.FPDFPage_CountObjects(page))
    if sum(len(word.text.encode()) for word in sheet.words) > _MOST_CHARACTERS_ON_SCAN:
        return False
    images = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], max_depth=1))
    half = math.prod(page.get_size()) / 2
    return any((right - left) * (top - bottom) > half for left, bottom, right, top in images)


def annotations_of(page: Any) -> Iterator[tuple[Any, int]]:
    """Lists the annotations that are shown, each with its type."""
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, number)
        try:
            if annotation and not raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
                yield annotation, raw.FPDFAnnot_GetSubtype(annotation)
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _struck_areas(page: Any) -> list[tuple[float, float, float, float]]:
    areas, quad = [], raw.FS_QUADPOINTSF()
    for annotation, kind in annotations_of(page):
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            for number in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
                raw.FPDFAnnot_GetAttachmentPoints(annotation, number, quad)
                xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
                areas.append((min(xs), min(ys), max(xs), max(ys)))
    return areas


def _objects(page: Any, kind: int) -> Iterator[tuple[Any, Any]]:
    """The objects of one type, those inside forms too, each with the matrix that puts it on the page."""
    count = raw.FPDFPage_CountObjects(page)
    waiting = [(raw.FPDFPage_GetObject(page, n), pypdfium2.PdfMatrix()) for n in range(count)]
    own = raw.FS_MATRIX()
    while waiting:
        one, outer = waiting.pop()
        found = raw.FPDFPageObj_GetType(one)
        if found in (kind, raw.FPDF_PAGEOBJ_FORM) and raw.FPDFPageObj_GetMatrix(one, own):
            matrix = pypdfium2.PdfMatrix.from_raw(own).multiply(outer)
            if found == kind:
                yield one, matrix
            else:
                inner = range(raw.FPDFFormObj_CountObjects(one))
                waiting += [(raw.FPDFFormObj_GetObject(one, n), matrix) for n in inner]


def _lines(path: Any, matrix: Any) -> list[tuple[float, float, float, float]]:
    """The straight segments of a stroked path, or the box of a filled one, which is a line if it is thin."""
    count, filled, stroked = raw.FPDFPath_CountSegments(path), c_int(), c_int()
    if not 1 < count <= _MOST_SEGMENTS or not raw.FPDFPath_GetDrawMode(path, filled, stroked):
        return []
    x, y, points, lines = c_float(), c_float(), [], []
    for number in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, number)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        points.append(matrix.on_point(x.value, y.value))
        if number and raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_LINETO:
            lines.append((*points[-2], *points[-1]))
    xs, ys = zip(*points, strict=True)
    return lines if stroked else [(min(xs), min(ys), max(xs), max(ys))]
