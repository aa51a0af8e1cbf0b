"""The inline markup of AsciiDoc: styles, links, macros, footnotes and references to attributes."""

import html
import re

from goldspan.core.documents.model import Range
from goldspan.core.documents.readers.passages import MarkedUpText, NestingCollector, Style
from goldspan.core.model import limits

# Every repeat has a bound, so that marks which never close cost linear time.
_LABEL = r"(?:\\\]|\[[^\[\]]{0,300}\]|[^\]]){0,1000}+"
_MARKUP = re.compile(
    rf"""(?=[\\+\[*_`\#{{<&("'a-z\ ])(?:
      \\(?P<escaped>\{{[\w-]+\}}|\*\*|__|``|\#\#|<<|[*_`\#+\[\]|^~])
    | (?P<pluses>\+\+\+?)(?!(?<=C\+\+)\W)(?P<passed>.{{1,1000}}?)(?P=pluses)
    | (?<![\w+])\+(?P<plain>[^\s+](?:.{{0,300}}?\S)??)\+(?![\w+])
    | (?P<quote>["'])`(?P<quoted>\S.{{0,500}}?)`(?P=quote)
    | (?:\[(?P<role>[.\#]?[a-z][\w.\#\ -]{{0,80}})\])?(?:
          (?P<double>\*\*|__|``|\#\#)(?P<anywhere>.{{1,1000}}?)(?P=double)
        | (?<![\w;:}}])(?P<single>[*_`\#])(?P<word>\S(?:.{{0,500}}?\S)??)(?P=single)(?!\w))
    | (?P<base>\{{[\w-]{{1,100}}\}}[^\s\[\]]{{0,300}}+)\[(?P<title>[^\[\]]{{1,500}})\]
    | \{{(?P<attribute>\w[\w-]{{0,100}})\}}
    | (?P<macro>link|xref|mailto|image|icon|footnote|pass|kbd|btn|menu|stem|latexmath|asciimath|anchor
        |indexterm2?|https?|ftp):(?P<target>[^\s\[\]]{{0,1000}}+)\[(?P<label>{_LABEL})\]
    | (?P<address>https?://[^\s\[\]{{<>]{{1,1000}})
    | <<(?P<anchor>[\w\#/.:][^,<>]{{0,200}})(?:,\s*(?P<caption>[^<>]{{1,500}}))?>>
    | (?P<unseen>\[\[[\w:][^\[\]\n]{{0,200}}\]\]|\(\(\([^()]{{1,200}}\)\)\)|\ \+(?=\n|\Z))
    | (?P<symbol>&\#?\w{{1,12}};|(?<=\w)\((?:R|TM)\)|\(C\)(?=\ ?\d{{4}}))
    )""",
    re.VERBOSE | re.DOTALL,
)
_LABEL_WORDS = re.compile(r'(?s)"([^"]*)"(?:,.*)?|(.*?)\^?(?:,\s?\w+=.*|(?<=\[)(?:role|window)=.*)?')
_REFERENCE = re.compile(r"\{([\w-]+)\}")
_STYLES: dict[str, Style] = {"*": "bold", "`": "code"}
# Only after a name or before a year. Elsewhere their writers mostly mean the letter of a list.
_SYMBOLS = {"(C)": "©", "(R)": "®", "(TM)": "™"}
_BUILT_IN = {
    "empty": "", "blank": "", "zwsp": "", "wj": "", "sp": " ", "nbsp": "\xa0", "deg": "°", "brvbar": "¦",
    "plus": "+", "pp": "++", "cpp": "C++", "vbar": "|", "amp": "&", "lt": "<", "gt": ">", "caret": "^",
    "startsb": "[", "endsb": "]", "asterisk": "*", "tilde": "~", "backslash": "\\", "backtick": "`",
    "apos": "'", "quot": '"', "lsquo": "‘", "rsquo": "’", "ldquo": "“", "rdquo": "”",
    "two-colons": "::", "two-semicolons": ";;",
}  # fmt: skip
_ADDRESS = re.compile(r"\w+://|link:|xref:|mailto:")
_LONGEST_VALUE = 10_000


class AsciiDocInline:
    """Reads the passages of one document in order, since an attribute may change on the way."""

    def __init__(self) -> None:
        self.attributes = dict(_BUILT_IN)
        self.footnotes: list[tuple[str, list[Range]]] = []
        """The mark and lines of each footnote that was cited and is not yet a block."""
        self._cited = 0

    def define(self, name: str, value: str) -> None:
        """Sets an attribute to the words that its value shows, or unsets it."""
        if "!" in name:
            self.attributes.pop(name.strip("!").lower(), None)
            return
        blocks = NestingCollector(value)
        waiting = len(self.footnotes)
        self.read(MarkedUpText(blocks, [(0, len(value))]))
        notes = [value[start:end] for _, lines in self.footnotes[waiting:] for start, end in lines]
        del self.footnotes[waiting:]
        words = " ".join([*(block.words for block in blocks.document().blocks), *notes])
        if len(words) > _LONGEST_VALUE:
            raise ValueError(f"the attribute `{name}` is longer than {_LONGEST_VALUE} characters")
        self.attributes[name.lower()] = words

    def read(self, passage: MarkedUpText, first: int = 0, last: int | None = None, depth: int = 0) -> None:
        """Adds the words that a passage shows, or a range of it."""
        last = len(passage.text) if last is None else last
        # Cut out, so that a mark at the edge does not see the mark around it as part of a word.
        text, done = passage.text[first:last], first
        for found in _MARKUP.finditer(text) if depth < limits.NESTING else ():
            passage.show(done, first + found.start())
            self._markup(passage, found, first, depth + 1)
            done = first + found.end()
        passage.show(done, last)

    def read_code(self, passage: MarkedUpText, first: int = 0, last: int | None = None) -> None:
        """Adds a range as it is written, but for the values of attributes."""
        last = len(passage.text) if last is None else last
        for found in _REFERENCE.finditer(passage.text, first, last):
            if found[1].lower() in self.attributes:
                passage.show(first, found.start())
                passage.show_as(*found.span(), self.attributes[found[1].lower()])
                first = found.end()
        passage.show(first, last)

    def _markup(self, passage: MarkedUpText, found: re.Match[str], at: int, depth: int) -> None:
        part = found.lastgroup or ""
        whole, inner = (at + found.start(), at + found.end()), (at + found.start(part), at + found.end(part))
        if part in ("escaped", "passed", "plain", "address"):
            with passage.markup(*whole):
                passage.show(*inner)
        elif part == "quoted":
            passage.show_as(whole[0], inner[0], found["quote"])
            self.read(passage, *inner, depth)
            passage.show_as(inner[1], whole[1], found["quote"])
        elif part in ("anywhere", "word"):
            self._styled(passage, found, whole, inner, depth)
        elif part == "attribute":
            passage.show_as(*whole, self.attributes.get(found[part].lower(), found[0]))
        elif part == "label":
            self._macro(passage, found, whole, inner, depth)
        elif part == "title" and _ADDRESS.match(address := self._filled(found["base"])):
            self._link(passage, whole, inner, address, depth)
        elif part == "title":
            self.read_code(passage, *whole)
        elif part in ("anchor", "caption"):
            with passage.markup(*whole, link=found["anchor"]):
                self.read(passage, *inner, depth)
        elif part == "symbol":
            passage.show_as(*whole, _SYMBOLS.get(found[0]) or html.unescape(found[0]))

    def _styled(
        self, passage: MarkedUpText, found: re.Match[str], whole: Range, inner: Range, depth: int
    ) -> None:
        style = _STYLES.get((found["double"] or found["single"])[0])
        with passage.markup(*whole, "striking" if "line-through" in (found["role"] or "") else style):
            if style != "code":
                self.read(passage, *inner, depth)
            elif literal := re.fullmatch(r"(?s)(\+{1,3})(.+)\1", passage.text[slice(*inner)]):
                passage.show(inner[0] + literal.start(2), inner[0] + literal.end(2))
            else:
                self.read_code(passage, *inner)

    def _macro(
        self, passage: MarkedUpText, found: re.Match[str], whole: Range, label: Range, depth: int
    ) -> None:
        name, target = found["macro"], found["target"]
        if name == "footnote":
            self._cited += 1
            mark = target or str(self._cited)
            passage.show_as(*whole, "", cites=mark)
            self.footnotes += [(mark, passage.ranges(*label))] * bool(found["label"])
        elif name in ("pass", "kbd", "btn", "indexterm2", "stem", "latexmath", "asciimath"):
            with passage.markup(*whole, "code" if name == "stem" or "math" in name else None):
                self.read_code(passage, *label)
        elif name == "menu":
            with passage.markup(*whole):
                passage.show(whole[0] + len("menu:"), label[0] - 1)
                passage.show_as(label[0] - 1, label[0], " > ")
                passage.show(*label)
        elif name not in ("anchor", "indexterm"):
            address = self._filled(f"{name}:{target}" if target.startswith("//") else target.lstrip(":"))
            self._link(passage, whole, label, address, depth, shows_address=name != "image")

    def _link(
        self,
        passage: MarkedUpText,
        whole: Range,
        label: Range,
        address: str,
        depth: int,
        shows_address: bool = True,
    ) -> None:
        words = _LABEL_WORDS.fullmatch(passage.text, *label)
        with passage.markup(*whole, link=address):
            if words and words[words.lastindex or 0]:
                self.read(passage, *words.span(words.lastindex or 0), depth)
            else:
                passage.show_as(whole[0], label[0] - 1, address if shows_address else "")

    def _filled(self, text: str) -> str:
        return _REFERENCE.sub(lambda found: self.attributes.get(found[1].lower(), found[0]), text)
