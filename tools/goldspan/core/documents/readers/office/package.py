"""The zip archive of an Office file: its XML parts, and the links between them."""

import io
import posixpath
import re
import zipfile
from functools import lru_cache
from typing import NamedTuple, NoReturn
from urllib.parse import unquote
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from goldspan.core.documents.archives import check_unpacked_size
from goldspan.core.documents.source import DocumentFile
from goldspan.core.model import limits

_OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"
# Small generators leave out the link to the main part.
_USUAL_MAIN_PARTS = {
    "document": "word/document.xml",
    "presentation": "ppt/presentation.xml",
    "workbook": "xl/workbook.xml",
}
_LINK_SPACES = ("officeDocument/2006/relationships", "officeDocument/relationships")


class PartLink(NamedTuple):
    """What a part refers to: another part by its name, or an address outside the file."""

    kind: str
    target: str


class OfficePackage:
    """An open Word, PowerPoint or Excel file, with the warnings that reading it gave."""

    def __init__(self, file: DocumentFile) -> None:
        if file.data.startswith(_OLD_OR_LOCKED):
            raise ValueError("it has a password, or is in the format of Office 2003")
        check_unpacked_size(io.BytesIO(file.data), file.path)
        self.warnings: list[str] = []
        self._archive = zipfile.ZipFile(io.BytesIO(file.data))
        self._members = {member.filename.lower(): member for member in self._archive.infolist()}
        self._links: dict[str, dict[str, PartLink]] = {}
        self._unpacked = 0

    def main(self, tag: str) -> tuple[str, Element]:
        """Returns the name and the root of the part that holds the content."""
        for name in self.linked("", "officeDocument") or [_USUAL_MAIN_PARTS[tag]]:
            if (root := self.xml(name)).tag == tag:
                return name, root
        raise ValueError(f"it contains no {tag}")

    def xml(self, name: str) -> Element:
        """Parses a part. Names lose their namespace, and links to other parts are named `r:id` and so on."""
        if (member := self._members.get(name.lower())) is None:
            raise ValueError(f"its part {name} is missing")
        # A part counts each time that it is read, since many others may refer to it.
        self._unpacked += member.file_size
        if self._unpacked > limits.OFFICE_XML_BYTES:
            raise ValueError(
                f"its text and markup take more than {limits.OFFICE_XML_BYTES // limits.MEGABYTE} MB"
            )
        return _parse(self._archive.read(member))

    def links(self, name: str) -> dict[str, PartLink]:
        """Returns a part's links by their ids."""
        if name not in self._links:
            folder, base = posixpath.split(name)
            listing = posixpath.join(folder, "_rels", f"{base}.rels")
            found = self._links[name] = {}
            for link in self.xml(listing) if listing.lower() in self._members else ():
                target = link.get("Target", "")
                if link.get("TargetMode") != "External":
                    target = posixpath.normpath(posixpath.join("/", folder, unquote(target))).lstrip("/")
                found[link.get("Id", "")] = PartLink(link.get("Type", "").rpartition("/")[2], target)
        return self._links[name]

    def target(self, name: str, link_id: str | None) -> str:
        """Returns what one of a part's links points to."""
        link = self.links(name).get(link_id or "")
        return link.target if link else ""

    def linked(self, name: str, kind: str) -> list[str]:
        """Lists the parts of one kind that a part links to."""
        return [link.target for link in self.links(name).values() if link.kind == kind]

    def first(self, name: str, kind: str) -> Element:
        """Parses the part of one kind that a part links to. Without one, the result is empty."""
        return next(map(self.xml, self.linked(name, kind)), Element("none"))

    def fingerprint(self, name: str) -> str:
        """Stands for a picture, so that a change to it shows."""
        member = self._members.get(name.lower())
        return f"picture:{member.CRC:08x}" if member else name


def value(element: Element | None, path: str, default: str = "") -> str:
    """Returns the `val` attribute of the first element at a path."""
    found = None if element is None else element.find(path)
    return default if found is None else found.get("val", default)


def is_on(setting: str | None) -> bool:
    """Reads one of the ways in which the formats write true."""
    return setting in ("1", "true", "on")


def integer(text: str | None, default: int = 0) -> int:
    """Reads a whole number."""
    return int(text) if text and re.fullmatch(r"-?[0-9]{1,9}", text) else default


@lru_cache(maxsize=4096)
def _local(name: str) -> str:
    space, _, local = name.rpartition(" ")
    return f"r:{local}" if space.endswith(_LINK_SPACES) else local


def _refuse_doctype(*_: object) -> NoReturn:
    raise ValueError("it declares a DTD, which Office files never do")


def _parse(data: bytes) -> Element:
    tree, depth = TreeBuilder(), 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > limits.OFFICE_NESTING:
            raise limits.nested_too_deeply(limits.OFFICE_NESTING)
        tree.start(_local(name), {_local(key): text for key, text in attributes.items()})

    def end(name: str) -> None:
        nonlocal depth
        depth -= 1
        tree.end(_local(name))

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = tree.data, _refuse_doctype
    parser.Parse(data, True)
    return tree.close()
