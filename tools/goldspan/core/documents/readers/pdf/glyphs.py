"""A page's glyphs, gathered into words."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from pypdfium2 import raw

from goldspan.core.documents.readers.pdf.characters import UNKNOWN, WIDE, is_undecoded, spelled
from goldspan.core.documents.readers.pdf.drawing import Upright
from goldspan.core.documents.readers.pdf.pens import Pen, pen_at
from goldspan.core.documents.readers.pdf.shapes import Sheet, Stroke, Style, Word

# PDFium gives this code for a hyphen at the end of a line.
_LINE_END_HYPHEN = 2
# These are shares of the font's size.
_WIDEST_GAP_IN_WORD = 0.5
_SPACE = 0.2
_OVERPRINT = 0.08
_STRIKE_HEIGHTS = (0.15, 0.55)


class _Glyph(NamedTuple):
    code: str
    left: float
    right: float
    pen: Pen
    guessed_space: bool
    """PDFium sees a gap before it, where no space is drawn."""


def add_words(sheet: Sheet, text: Any, upright: Upright) -> None:
    """Records a page's words, stamps and sideways text."""
    by_role: defaultdict[str, list[_Glyph]] = defaultdict(list)
    for role, run in groupby(_glyphs(sheet, text, upright), lambda glyph: glyph.pen.role):
        if role in ("stamp", "sideways"):
            said = "".join([" " * glyph.guessed_space + spelled(glyph.code, glyph.pen.font) for glyph in run])
            (sheet.stamps if role == "stamp" else sheet.sideways).append(" ".join(said.split()))
        else:
            by_role[role] += run
    # Invisible text is hidden text, unless it is what OCR found in a scan.
    seen, unseen = by_role["text"], by_role["invisible"]
    glyphs = seen + unseen if len(unseen) > len(seen) else seen
    sheet.words = _words(sheet, _printed_once(glyphs))


def _glyphs(sheet: Sheet, text: Any, upright: Upright) -> Iterator[_Glyph]:
    handle, box = text.raw, raw.FS_RECTF()
    pens: dict[bytes, Pen] = {}
    guessed_space = False
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        if code <= ord(" ") and raw.FPDFText_IsGenerated(handle, index):
            guessed_space = True
            continue
        if not (text_object := raw.FPDFText_GetTextObject(handle, index)):
            continue
        if (pen := pens.get(bytes(text_object))) is None:
            pen = pens[bytes(text_object)] = pen_at(handle, index, text_object, upright)
        letter = chr(code) if code < 0x110000 else UNKNOWN
        if code == _LINE_END_HYPHEN and raw.FPDFText_IsHyphen(handle, index):
            letter = "-"
        elif code != ord(" ") and raw.FPDFText_HasUnicodeMapError(handle, index):
            # The font's own code is kept where it can be, so that a change still shows.
            sheet.undecoded, letter = True, UNKNOWN if letter.isspace() else letter
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        if upright.cos == 1:
            left, right = box.left, box.right
        else:
            left, _, right, _ = upright.box(box.left, box.top, box.right, box.bottom)
        if math.isfinite(left + right + pen.y + pen.style.size):
            yield _Glyph(letter, left, right, pen, guessed_space)
        guessed_space = False


def _printed_once(glyphs: list[_Glyph]) -> Iterator[_Glyph]:
    """Drops a glyph that is printed again on the same spot, as is done for bold type and shadows."""
    printed: defaultdict[tuple[str, int], list[_Glyph]] = defaultdict(list)
    for glyph in glyphs:
        pen, column = glyph.pen, int(glyph.left // 4)
        reach = _OVERPRINT * pen.style.size
        # The letters of a ligature share one spot too, but they also share their pen.
        for other in printed[glyph.code, column][-64:]:
            if abs(other.pen.y - pen.y) < reach > abs(other.left - glyph.left) and other.pen is not pen:
                break
        else:
            for near in {column, int((glyph.left - reach) // 4), int((glyph.left + reach) // 4)}:
                printed[glyph.code, near].append(glyph)
            yield glyph


def _words(sheet: Sheet, glyphs: Iterator[_Glyph]) -> list[Word]:
    words: list[Word] = []
    fonts: list[str] = []
    pen, strikes, space, gap = None, list[Stroke](), False, 0.0
    for glyph in glyphs:
        last = words[-1] if words else None
        if glyph.code.isspace():
            space = True
            if last and abs(last.y - glyph.pen.y) < 1 and abs(glyph.left - last.typed_until) < 1:
                last.typed_until = glyph.right
            continue
        if glyph.pen is not pen:
            pen, strikes = glyph.pen, _strikes(sheet, glyph.pen)
        style = glyph.pen.style
        if strikes and any(one.start < (glyph.left + glyph.right) / 2 < one.end for one in strikes):
            style = style._replace(struck=True)
        # Chinese that is spread out to fill its line has gaps, but no spaces.
        gap, usual_gap = glyph.left - last.right if last else 0, gap
        if glyph.guessed_space:
            wide = last and WIDE.match(last.text[-1]) and WIDE.match(glyph.code)
            space |= not wide or (len(words[-1].text) > 1 and gap - usual_gap > _SPACE * style.size)
        if last and not space and _extends(last, glyph, style):
            last.text += glyph.code
            last.right = last.typed_until = max(last.right, glyph.right)
        else:
            edges = glyph.left, glyph.right
            words.append(Word(glyph.code, *edges, glyph.pen.y, style, len(words), space, glyph.right))
            fonts.append(glyph.pen.font)
        space = False
    for word, font in zip(words, fonts, strict=True):
        word.text = spelled(word.text, font)
        sheet.undecoded |= is_undecoded(word.text)
    return [word for word in words if word.text.strip()]


def _extends(word: Word, glyph: _Glyph, style: Style) -> bool:
    near = word.left - 1 <= glyph.left < word.right + _WIDEST_GAP_IN_WORD * style.size
    return near and style == word.style and abs(word.y - glyph.pen.y) < 0.1 * style.size


def _strikes(sheet: Sheet, pen: Pen) -> list[Stroke]:
    """The drawn lines at the height where they would strike out this pen's glyphs."""
    low, high = (bisect_left(sheet.across, (pen.y - share * pen.style.size,)) for share in _STRIKE_HEIGHTS)
    return sheet.across[high:low]
