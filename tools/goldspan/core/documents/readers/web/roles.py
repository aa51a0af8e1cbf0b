"""What the elements of a page are for, and how its styles show them."""

import re
from collections import defaultdict
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

Attributes = dict[str, str]

_FURNITURE_ROLES = frozenset({"navigation", "banner", "contentinfo", "search", "menubar"})
_FURNITURE_NAME = re.compile(
    r"(?i)(?:(?:site|page|global|main|top)[-_]?)?(?:footer|nav|navbar|navigation|breadcrumbs?)"
    r"|(?:site|main|top|side)[-_]?menu|breadcrumb-section|page-metadata|cookie-(?:banner|consent)|toc"
)
_HOLDS_CONTENT = "main, [role=main], article, h1"
_NOTE_REFERENCE = re.compile(r"(?i)noteref|footnote-?ref|#_?(?:ftn|edn|fn|ftnt|footnote|cite_note)[-:_]?\d")
_NOTE_MARK = re.compile(r"[\[(]?(\d{1,4}|[a-z]{1,4}|[*†‡§]{1,3})[\])]?")

_COMMENT = re.compile(r"(?s)/\*.*?(?:\*/|\Z)|<!--|-->")
_DECLARATION = re.compile(
    r"(?i)(?<![\w-])(display|visibility|text-decoration|font-weight|vertical-align|list-style)"
    r"(?:-line|-type)?\s*:\s*([^;!]*)"
)
# Each rule is one pass over the page.
_MOST_RULES = 2000


def attributes_of(node: LexborNode) -> Attributes:
    """Returns an element's attributes. One that has no value is an empty string."""
    return {name: value or "" for name, value in node.attributes.items()}


def is_furniture(node: LexborNode, given: Attributes, in_content: bool) -> bool:
    """Whether an element is a menu, or the banner or footer of the site. An article's own footer is not."""
    names = [given.get("id", ""), *given.get("class", "").split()]
    named = [name for name in names if _FURNITURE_NAME.fullmatch(name)] + ["footer"] * (node.tag == "footer")
    if node.tag in ("div", "ul", "ol", "table", "aside", "footer", "p"):
        by_name = any(not (in_content and "footer" in name.lower()) for name in named)
    else:
        by_name = node.tag == "nav"
    return (by_name or given.get("role") in _FURNITURE_ROLES) and not node.css_first(_HOLDS_CONTENT)


def footnote_mark(link: LexborNode, given: Attributes, raised: bool) -> str:
    """Returns the mark that a link within the page shows, if the link cites a footnote."""
    said = " ".join(given.get(name, "") for name in ("role", "class", "epub:type", "href"))
    cites = raised or "data-footnote-ref" in given or _NOTE_REFERENCE.search(said) or link.css_first("sup")
    mark = _NOTE_MARK.fullmatch(link.text().strip()) if cites else None
    return mark[1] if mark else ""


class PageStyles:
    """The styles that change what a page says, from its `<style>` elements and `style` attributes."""

    def __init__(self, page: LexborHTMLParser) -> None:
        self._by_element: defaultdict[int, dict[str, str]] = defaultdict(dict)
        sheets = (one.text() for one in page.css("style") if one.attributes.get("media") != "print")
        rules = [rule for sheet in sheets for rule in _rules(sheet)]
        self.complete = len(rules) <= _MOST_RULES
        """Whether all the rules were applied."""
        for selector, values in sorted(rules[:_MOST_RULES], key=lambda rule: _specificity(rule[0])):
            # A browser, too, passes over a selector that it does not know.
            with suppress(SelectolaxError):
                for node in page.css(selector):
                    self._by_element[node.mem_id].update(values)

    def of(self, node: LexborNode, given: Attributes) -> dict[str, str]:
        """Returns an element's own styles."""
        return self._by_element.get(node.mem_id, {}) | _declared(given.get("style", ""))


def _declared(source: str) -> dict[str, str]:
    return {name.lower(): value.strip().lower() for name, value in _DECLARATION.findall(source)}


def _rules(sheet: str) -> list[tuple[str, dict[str, str]]]:
    """The rules that always hold, which those inside `@media` and its like do not."""
    rules, depth, selectors = [], 0, ""
    tokens = re.split(r"([{}])", _COMMENT.sub("", sheet))
    for before, brace in zip(tokens[::2], tokens[1::2], strict=False):
        if brace == "{" and not depth:
            selectors = before.rpartition(";")[2].strip()
        elif brace == "}" and depth == 1 and not selectors.startswith("@") and (values := _declared(before)):
            rules += [(one.strip(), values) for one in selectors.split(",") if one.strip()]
        depth = max(depth + (1 if brace == "{" else -1), 0)
    return rules


def _specificity(selector: str) -> tuple[int, int]:
    return selector.count("#"), sum(map(selector.count, ".[:"))
