"""The inline markup of reST. docutils finds it, and the words are taken from the file."""

import re
from itertools import count
from types import SimpleNamespace

from docutils import nodes
from docutils.parsers.rst import directives, languages

from goldspan.core.documents.readers.passages import MarkedUpText, NestingCollector, Style
from goldspan.core.documents.readers.rst import tree

_ESCAPE = re.compile(r"(?s)\\(.)")
_BACKQUOTED = re.compile(r"(?s)(?::(?P<role>[^`]+):)?_?`(?P<words>.+)`(?::(?P<suffix>[^`]+):|(?P<link>__?))?")
_TARGET = re.compile(r"(?s)(.*?\S)\s+<([^<>]+)>")
_CODE_ROLE = re.compile(r"code|literal|math|samp|file|command|kbd|option|envvar|regexp")
_OBJECT_ROLE = re.compile(r"(.*:)?(func|meth|class|mod|attr|data|exc|obj|const)")
_STRUCK_ROLE = re.compile(r"del|strike\w*|line-through")
_MARKS: dict[type, tuple[int, Style | None]] = {
    nodes.strong: (2, "bold"),
    nodes.emphasis: (1, None),
    nodes.literal: (2, "code"),
}
# docutils takes quadratic time over unclosed marks and over one word, so past these sizes it is not asked.
_LONGEST_PARAGRAPH = 20_000
_ENDLESS_WORD = re.compile(r"(?<![!-~])[!-~]{1000}")
_LONGEST_SUBSTITUTION = 10_000
_MAY_HOLD_MARKUP = re.compile(r"[*`|_]")


class RstInline:
    """Reads the passages of one document, whose substitutions and link targets it knows."""

    def __init__(self, document: nodes.document) -> None:
        self._parser = tree.inliner()
        scratch = tree.new_document()
        language = languages.get_language("en")
        self._memo = SimpleNamespace(document=scratch, reporter=scratch.reporter, language=language)
        self._definitions = {name.lower(): node for name, node in document.substitution_defs.items()}
        self._values: dict[str, str | None] = {}
        targets = [node for node in document.findall(nodes.target) if "refuri" in node]
        self._targets = {name: node["refuri"] for node in targets for name in node["names"]}
        self._anonymous = (node["refuri"] for node in targets if node.get("anonymous"))
        self._unnamed = {"#": count(1), "*": count(1)}

    def read(self, passage: MarkedUpText) -> None:
        """Adds the words that a passage shows."""
        text, done = passage.text, 0
        if (
            len(text) <= _LONGEST_PARAGRAPH
            and _MAY_HOLD_MARKUP.search(text)
            and not _ENDLESS_WORD.search(text)
        ):
            seen = 0
            for node in self._parser.parse(text, 1, self._memo, self._memo.document)[0]:
                is_text = isinstance(node, nodes.Text)
                written = (str(node) if is_text else node.rawsource).replace("\0", "\\")
                if written and text.startswith(written, seen):
                    first, seen = seen, seen + len(written)
                    if not is_text:
                        _show_unescaped(passage, done, first)
                        self._markup(passage, node, first, seen)
                        done = seen
        _show_unescaped(passage, done, len(text))

    def _markup(self, passage: MarkedUpText, node: nodes.Element, first: int, last: int) -> None:
        written = passage.text[first:last]
        if type(node) in _MARKS and written[0] in "*`" and written[0] == written[-1]:
            size, style = _MARKS[type(node)]
            with passage.markup(first, last, style):
                (MarkedUpText.show if style == "code" else _show_unescaped)(
                    passage, first + size, last - size
                )
        elif isinstance(node, nodes.footnote_reference | nodes.citation_reference):
            mark = written[1:-2].lower()
            mark += str(next(self._unnamed[mark])) if mark in self._unnamed else ""
            passage.show_as(first, last, "", cites=mark)
        elif found := _BACKQUOTED.fullmatch(passage.text, first, last):
            self._backquoted(passage, node, found)
        elif written[0] == "|" and (value := self._value(written.rstrip("_")[1:-1])) is not None:
            passage.show_as(first, last, value)
        elif written[-1] == "_" and (target := self._target(node)):
            with passage.markup(first, last, link=target):
                passage.show(first, first + len(written.rstrip("_")))
        else:
            _show_unescaped(passage, first, last)

    def _backquoted(self, passage: MarkedUpText, node: nodes.Element, found: re.Match[str]) -> None:
        role = found["role"] or found["suffix"] or ""
        first, last = found.span("words")
        if role in ("sup", "superscript"):  # Without a mark, ten to the power of two would read 102.
            passage.show_as(found.start(), first, "^")
        link = self._target(node) if found["link"] else ""
        is_code = _CODE_ROLE.fullmatch(role)
        if (
            (role or found["link"])
            and not is_code
            and (named := _TARGET.fullmatch(passage.text, first, last))
        ):
            last, link = named.end(1), link or "".join(named[2].split())
        elif _OBJECT_ROLE.fullmatch(role) and passage.text[first] == "~":
            first, link = max(passage.text.rfind(".", first, last - 1), first) + 1, found["words"]
        style: Style | None = "code" if is_code else "striking" if _STRUCK_ROLE.fullmatch(role) else None
        with passage.markup(*found.span(), style, link):
            (MarkedUpText.show if is_code else _show_unescaped)(passage, first, last)

    def _target(self, node: nodes.Element) -> str:
        if node.get("anonymous") and "refuri" not in node:
            return str(next(self._anonymous, ""))
        return str(node.get("refuri") or self._targets.get(node.get("refname"), ""))

    def _value(self, name: str) -> str | None:
        """What a substitution shows; None if the file does not define it, or defines it by itself."""
        name = nodes.fully_normalize_name(name)
        if name not in self._values and name in self._definitions:
            self._values[name] = None
            for directive in self._definitions[name].findall(tree.Directive):
                self._values[name] = self._shown(directive)
        return self._values.get(name)

    def _shown(self, directive: tree.Directive) -> str:
        text = " ".join(part.rawsource for part in (directive.arguments, directive.body) if part)
        if directive["name"] == "unicode":
            return "".join(map(directives.unicode_code, text.split(" .. ")[0].split()))
        blocks = NestingCollector(text)
        self.read(MarkedUpText(blocks, [(0, len(text))]))
        words = "".join(block.words for block in blocks.document().blocks)
        if len(words) > _LONGEST_SUBSTITUTION:
            raise ValueError(f"a substitution is longer than {_LONGEST_SUBSTITUTION} characters")
        return words


def _show_unescaped(passage: MarkedUpText, first: int, last: int) -> None:
    """A backslash shows the character after it, and hides white space."""
    for escape in _ESCAPE.finditer(passage.text, first, last):
        passage.show(first, escape.start())
        if not escape[1].isspace():
            passage.show_as(*escape.span(), escape[1])
        first = escape.end()
    passage.show(first, last)
