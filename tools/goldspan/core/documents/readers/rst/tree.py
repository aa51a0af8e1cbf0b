"""docutils' parser of blocks, set up to run no directive and to say where each text stands.

No directive runs, so nothing reads a file, the network or the clock, and those of Sphinx and its extensions
need not be known. The changes are in subclasses, since docutils' own tables of directives are global.
"""

import re
from functools import cache
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser, states
from docutils.statemachine import StringList, TransitionCorrection

from goldspan.core.model import limits

_VERBATIM = re.compile(
    r"code|code-block|sourcecode|parsed-literal|math|raw|csv-table|doctest|test(code|output)|ipython"
    r"|productionlist|graphviz|mermaid|uml|replace|unicode|date|toctree|index|meta"
)
_OPTION = re.compile(r":([\w-]+):(?: +|$)")
_SILENT = 5


class Written(nodes.Inline, nodes.TextElement):
    """Text whose inline markup is not yet read. `line` counts from 1."""


class Directive(nodes.Inline, nodes.Element):
    """A directive: its `name`, its `arguments` and `options` as `Written`, and its `body` or children."""

    arguments: Written | None
    options: dict[str, Written | None]
    body: Written | None


class _Tolerant(states.RSTState):
    # Apart from docutils' own cache, whose machines run directives.
    nested_sm_cache: Any = []  # noqa: RUF012

    def __init__(self, state_machine: Any, debug: bool = False) -> None:
        super().__init__(state_machine, debug)
        self.nested_sm_kwargs = {"state_classes": _STATES, "initial_state": "Body"}

    def nested_parse(self, *args: Any, **options: Any) -> Any:
        self.document["depth"] += 1
        if self.document["depth"] > limits.NESTING:
            raise limits.nested_too_deeply(limits.NESTING)
        offset = super().nested_parse(*args, **options)
        self.document["depth"] -= 1
        return offset

    def inline_text(self, text: str, lineno: int) -> Any:
        return [_written(text, self.state_machine.get_source_and_line(lineno)[1])], []

    def section(self, title: str, source: str, style: Any, lineno: int, messages: Any) -> None:
        # Kept flat, so that a title which skips a level is still a title.
        styles = self.document["styles"]
        level = styles.setdefault(style, len(styles) + 1)
        self.parent += nodes.title("", "", *self.inline_text(title, lineno)[0], level=level)

    def option_marker(self, *_: Any) -> Any:
        raise TransitionCorrection("text")

    def run_directive(self, _: Any, match: Any, type_name: str, __: Any) -> Any:
        return self.unknown_directive(type_name)

    def unknown_directive(self, type_name: str) -> Any:
        machine: Any = self.state_machine
        after_name = re.compile(rf"{re.escape(type_name)} ?:: *").search(machine.line)
        block, _, offset, blank_finish = machine.get_first_known_indented(
            after_name.end() if after_name else 0, strip_top=False
        )
        name = type_name.lower()
        node = Directive(name=name, written=type_name, verbatim=bool(_VERBATIM.fullmatch(name)))
        node.line = block.offset(0) + 1
        head = next((number for number in range(1, len(block)) if not block[number].strip()), len(block))
        options = next((number for number in range(head) if _OPTION.match(block[number])), head)
        node.arguments, node.options = _lines(block[:options]), _options(block[options:head])
        node.body = _lines(block[head:])
        if not node["verbatim"]:
            self.nested_parse(block[head:], offset + head, node, match_titles=True)
        return [node], blank_finish


_STATES = [type(state.__name__, (_Tolerant, state), {}) for state in states.state_classes]


def parse_blocks(lines: list[str]) -> nodes.document:
    """Parses lines that have no tabs and no white space at their ends."""
    document = new_document()
    document["styles"], document["depth"] = {}, 0
    states.RSTStateMachine(_STATES, "Body").run(StringList(lines, ""), document, inliner=inliner())
    return document


def new_document() -> nodes.document:
    """Makes an empty document that reports nothing and stops at nothing."""
    return utils.new_document("", _settings())


def inliner() -> Any:
    """Makes a parser of inline markup."""
    parser = states.Inliner()
    parser.init_customizations(_settings())
    return parser


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = _SILENT
    settings.file_insertion_enabled = settings.raw_enabled = settings.warning_stream = False
    return settings


def _written(text: str, line: int | None) -> Written:
    node = Written(text, text)
    node.line = line
    return node


def _lines(block: Any) -> Written | None:
    filled = [number for number, line in enumerate(block) if line.strip()]
    if not filled:
        return None
    return _written("\n".join(block[filled[0] : filled[-1] + 1]), block.offset(filled[0]) + 1)


def _options(block: Any) -> dict[str, Written | None]:
    starts = [number for number, line in enumerate(block) if _OPTION.match(line)]
    found = {}
    for start, end in zip(starts, [*starts[1:], len(block)], strict=False):
        name = block[start].split(":")[1]
        found[name + "'" * (name in found) * start] = _lines(block[start:end])
    return found
