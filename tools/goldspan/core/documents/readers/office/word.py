"""A Word file: its page headers, its body and its notes."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from goldspan.core.documents import layout
from goldspan.core.documents.builder import Builder
from goldspan.core.documents.layout import Para, Part
from goldspan.core.documents.model import Document
from goldspan.core.documents.readers.office.package import OfficePackage, integer, is_on, value
from goldspan.core.documents.readers.office.word_styles import WordNumbers, WordStyles
from goldspan.core.documents.readers.office.word_text import WordContext, WordText
from goldspan.core.documents.source import DocumentFile
from goldspan.core.documents.stamps import status_in

_NOTE_FORMATS = {"footnote": "decimal", "endnote": "lowerRoman"}


def read(file: DocumentFile) -> Document:
    """Reads a Word file."""
    return _WordFile(OfficePackage(file)).document()


class _WordFile:
    def __init__(self, package: OfficePackage) -> None:
        self._package = package
        self._name, self._root = package.main("document")
        self._settings = package.first(self._name, "settings")
        styles = WordStyles(package.first(self._name, "styles"))
        numbers = WordNumbers(package.first(self._name, "numbering"), styles, package.warnings)
        self._context = WordContext(package, styles, numbers, [], self._cite)
        self._marks: dict[str, dict[str, str]] = {kind: {} for kind in _NOTE_FORMATS}
        self._counted = dict.fromkeys(_NOTE_FORMATS, 0)
        self._note_settings = {
            kind: next(self._root.iterfind(f"body/sectPr/{kind}Pr"), self._settings.find(f"{kind}Pr"))
            for kind in _NOTE_FORMATS
        }

    def document(self) -> Document:
        body = WordText(self._context, self._name).parts(self._root)
        # The first title is the whole document's. A later one opens a part of it.
        titles = [at for at, part in enumerate(body) if isinstance(part, Para) and part.kind == "front"]
        title = next((one.words for one in layout.paragraphs(body[at] for at in titles[:1])), "")
        for at in titles[1:]:
            body[at] = Para("heading", layout.joined([body[at]]), 1)
        margins = list(dict.fromkeys(self._margins()))
        builder = Builder()
        for line in margins:
            builder.add("front", line)
        layout.write(builder, [*body, *self._notes()])
        furniture = list(filter(None, self._context.furniture))
        document = builder.document(title, furniture, self._package.warnings)
        return document._replace(status=status_in(margins))

    def _margins(self) -> Iterator[str]:
        """The lines of the page headers and footers that Word shows."""
        names: dict[str, None] = {}
        for section in self._root.iter("sectPr"):
            switches = {"first": section.find("titlePg"), "even": self._settings.find("evenAndOddHeaders")}
            off = [kind for kind, one in switches.items() if one is None or not is_on(one.get("val", "1"))]
            for link in section:
                if link.tag in ("headerReference", "footerReference") and link.get("type") not in off:
                    names[self._package.target(self._name, link.get("r:id"))] = None
        for name in filter(None, names):
            parts = WordText(self._context, name, is_margin=True).parts(self._package.xml(name))
            yield from filter(None, (one.words for one in layout.paragraphs(parts)))

    def _cite(self, reference: Element, own_mark: str) -> str:
        kind, note = reference.tag.removesuffix("Reference"), reference.get("id", "")
        if note not in self._marks[kind]:
            settings = self._note_settings[kind]
            number = integer(value(settings, "numStart"), 1) + self._counted[kind]
            self._counted[kind] += not own_mark
            form = value(settings, "numFmt", _NOTE_FORMATS[kind])
            self._marks[kind][note] = own_mark or self._context.numbers.written(number, form) or str(number)
        return self._marks[kind][note]

    def _notes(self) -> Iterator[Part]:
        for kind, marks in self._marks.items():
            for name in self._package.linked(self._name, f"{kind}s") if marks else ():
                notes = {note.get("id"): note for note in self._package.xml(name)}
                text = WordText(self._context, name)
                for note, mark in list(marks.items()):
                    if note in notes:
                        pieces = layout.joined(layout.paragraphs(text.parts(notes[note])))
                        yield Para("footnote", pieces, 0, mark)
