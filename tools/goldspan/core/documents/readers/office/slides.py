"""A PowerPoint file. Each slide is a section under its title, and ends with the speaker's notes."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from goldspan.core.documents import layout
from goldspan.core.documents.builder import Builder, Piece
from goldspan.core.documents.layout import Para, Part
from goldspan.core.documents.model import Document
from goldspan.core.documents.readers.office.drawings import Drawings
from goldspan.core.documents.readers.office.package import OfficePackage, is_on
from goldspan.core.documents.source import DocumentFile
from goldspan.core.documents.stamps import status_in

_TITLES = ("title", "ctrTitle")
_MARGINS = ("sldNum", "dt", "ftr", "hdr")


def read(file: DocumentFile) -> Document:
    """Reads the slides that are shown."""
    package, builder = OfficePackage(file), Builder()
    deck, root = package.main("presentation")
    furniture: list[str] = []
    left_out: dict[str, list[str]] = {"hidden slides are left out": [], "slides with only pictures": []}
    hidden, pictured = left_out.values()
    for number, entry in enumerate(root.iterfind("sldIdLst/sldId"), 1):
        name = package.target(deck, entry.get("r:id"))
        slide = package.xml(name)
        if not is_on(slide.get("show", "1")):
            hidden.append(str(number))
            continue
        title, body = _content(slide, Drawings(package, name), furniture)
        if body and not any(one.words for one in layout.paragraphs(body)):
            pictured.append(str(number))
        body += _notes(package, name)
        if title or any(one.words for one in layout.paragraphs(body)):
            # Without a heading, a slide would belong to the one before it. Its number would change too often.
            layout.write(builder, [Para("heading", title or [Piece("Slide")], 1), *body])
    warnings = [f"{cause}: {', '.join(numbers)}" for cause, numbers in left_out.items() if numbers]
    document = builder.document("", furniture, warnings + package.warnings)
    return document._replace(status=status_in(furniture))


def _content(slide: Element, drawings: Drawings, furniture: list[str]) -> tuple[list[Piece], list[Part]]:
    title: list[Piece] = []
    body: list[Part] = []
    for shape in _shapes(slide):
        role = _role(shape)
        text = drawings.text(shape.find("txBody"), bullets=role in ("body", "obj"))
        if role in _MARGINS:
            furniture += [one.words for one in text]
        elif role in _TITLES and not title:
            title = [piece._replace(words=piece.words.replace("\n", " ")) for piece in layout.joined(text)]
        else:
            body += text
            body += [part for one in shape.iter() for part in drawings.graphic(one)]
            body += [Para("paragraph", [drawings.picture(one)]) for one in shape.iter("blip")]
    return title, body


def _notes(package: OfficePackage, slide: str) -> Iterator[Para]:
    for name in package.linked(slide, "notesSlide"):
        for shape in _shapes(package.xml(name)):
            if _role(shape) not in _MARGINS:
                yield from Drawings(package, name).text(shape.find("txBody"))


def _shapes(parent: Element) -> Iterator[Element]:
    """The shapes that are shown, through groups, in the order in which PowerPoint reads them aloud."""
    for child in parent[:1] if parent.tag == "AlternateContent" else parent:
        if any(is_on(one.get("hidden")) for one in child.iterfind("*/cNvPr")):
            continue
        if child.tag in ("sp", "graphicFrame", "pic", "cxnSp"):
            yield child
        else:
            yield from _shapes(child)


def _role(shape: Element) -> str:
    return next((one.get("type", "obj") for one in shape.iterfind("*/nvPr/ph")), "")
