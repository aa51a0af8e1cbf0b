"""Signs that are not stored as the text they show: letters in a symbol font, and equations."""

from xml.etree.ElementTree import Element

from goldspan.core.documents.readers.office.package import value

_GREEK = ("abcdefghiklmnopqrstuwxyzDFGLPQSW", "αβχδεφγηικλμνοπθρστυωξψζΔΦΓΛΠΘΣΩ")
_FONTS = {
    "symbol": ("£³¹±´¸°®¬»·¥Ö-" + _GREEK[0], "≤≥≠±×÷°→←≈•∞√−" + _GREEK[1]),
    "wingdings": ("üûþýx¨oqlnàèJL§", "✓✗☑☒☒☐☐☐●■→→☺☹▪"),
    "wingdings 2": ("POQRST£", "✓✗☒☑☒☒☐"),
    "webdings": ("ar", "✓✗"),
}
# Office stores a symbol font's letter either as it is, or moved to this private range.
_PRIVATE = 0xF000
_TABLES = {
    font: {ord(key) + shift: sign for key, sign in zip(*pairs, strict=True) for shift in (0, _PRIVATE)}
    for font, pairs in _FONTS.items()
}
_FORMS = {
    "f": "{num}/{den}",
    "sSup": "{e}^{sup}",
    "sSub": "{e}_{sub}",
    "sSubSup": "{e}_{sub}^{sup}",
    "sPre": "_{sub}^{sup}{e}",
    "limLow": "{e}_{lim}",
    "limUpp": "{e}^{lim}",
    "rad": "{deg}√{e}",
    "func": "{fName} {e}",
    "bar": "¯{e}",
}
_SLOTS = ("num", "den", "e", "sup", "sub", "lim", "deg", "fName")


def in_font(words: str, font: str) -> str:
    """Returns the signs that a font shows. One that is not known stays as it is, so that a change shows."""
    return words.translate(_TABLES[font.lower()]) if font.lower() in _TABLES else words


def equation(element: Element) -> str:
    """Writes an equation on one line, such as `(a+b)/2`."""
    tag = element.tag
    if tag == "t":
        return element.text or ""
    if tag in ("del", "moveFrom") or tag.endswith("Pr"):
        return ""
    if tag in _FORMS or tag == "nary":
        slots = dict.fromkeys(_SLOTS, "") | {child.tag: _grouped(equation(child)) for child in element}
        if tag != "nary":
            return _FORMS[tag].format_map(slots)
        ends = "".join(sign + slots[name] for sign, name in (("_", "sub"), ("^", "sup")) if slots[name])
        return f"{value(element, 'naryPr/chr', '∫')}{ends} {slots['e']}"
    parts = [equation(child) for child in element if not child.tag.endswith("Pr")]
    if tag == "d":
        inside = value(element, "dPr/sepChr", "|").join(parts)
        return value(element, "dPr/begChr", "(") + inside + value(element, "dPr/endChr", ")")
    between = {"m": "; ", "eqArr": "; ", "oMathPara": "; ", "mr": ", "}.get(tag, "")
    return between.join(parts) + (value(element, "accPr/chr", "\u0302") if tag == "acc" else "")


def _grouped(words: str) -> str:
    return words if not words or words.replace(".", "").isalnum() else f"({words})"
