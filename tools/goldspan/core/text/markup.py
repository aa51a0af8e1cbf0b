"""What in Markdown and HTML is presentation and not words."""

import html
import re

# Repeats are bounded so that an unclosed bracket in a huge line cannot make a scan quadratic.
_TAGS = (
    "a|b|blockquote|br|center|code|dd|details|div|dl|dt|em|figcaption|figure|font|h[1-6]|hr|i|img|kbd|li|"
    "mark|ol|p|pre|section|small|span|strong|summary|table|tbody|td|th|thead|tr|u|ul"
)
_MARKUP = re.compile(
    rf"""
      <!--(?:[^<]|<(?!!--)){{0,4000}}?-->
    | </?(?:{_TAGS})(?:\s[^<>]{{0,1000}})?/?>
    | \[(?=[^\[\]]{{0,300}}\][(\[])
    | \]\((?:[^()\n]|\([^()\n]{{0,200}}\)){{0,1000}}\)
    | \]\[[^\[\]\n]{{0,100}}\]
    | https?://[-\w.~:/?\#@!$&+,;=%]{{0,1000}}[\w/]
    | \{{\{{\#\w*include[ ][^{{}}\n]{{1,300}}\}}\}}
    | \{{\#[-\w]{{1,100}}\}}
    | \n[ \t>]{{0,40}}(?:
          \[[^\]^\n]{{1,100}}\]:[ \t]*\n?[ \t]*[!-~]+(?=\n|\Z)
        | (?:```|~~~)[!-~]{{0,80}}
        | (?:[-*+•]|\d{{1,2}}[.)]|\#{{1,6}})[ \t]
        | (?<=[> ])
      )
    """,
    re.VERBOSE | re.ASCII,
)
_STRIKE_TAG = re.compile(r"</?(?:del|s|strike)>")
_EMPHASIS_TAG = re.compile(r"</?(?:b|code|em|i|mark|span|strong|u)(?:\s[^<>]{0,200})?>|<br ?/?>")
_EMPHASIS = re.compile(
    r"(?<![0-9*])(\*{1,3})(?=[^\s*])([^*]{1,2000}?)(?<=[^\s*])\1"
    r"|(?<![A-Za-z0-9_])(_{1,3})(?=[^\s_])(.{1,2000}?)(?<=[^\s_])\3(?![A-Za-z0-9_])",
    re.DOTALL,
)
_LOOSE_EMPHASIS = re.compile(r"`+|(?<!\d)\*\*+|\*\*+(?!\d)|\\(?=[!-/:-@\[-`{-~\n])")
_QUOTED_LINE = re.compile(r"\n[ \t]*(?:>[ \t]*)+(?![ \t]*\d)")
_BULLET = re.compile(r"(?m)^[ \t]*[*+•][ \t]")
_TABLE_RULE = re.compile(r"(?<=\|)[ \t]*:?-+:?[ \t]*(?=\|)")
_SPACE = re.compile(r"\s+")
STRIKE = "~~"


def without_markup(text: str) -> str:
    """The words on one line, without markup or link targets. Striking through stays: it is a fact."""
    text = _MARKUP.sub(lambda found: " " if found[0][0] == "\n" else "", text)
    text = _STRIKE_TAG.sub(STRIKE, text).replace("**", "").replace("`", "")
    return _SPACE.sub(" ", html.unescape(text))


def may_have_markup(line: str) -> bool:
    """Whether some text that starts a line has a sign that markup needs. It is far quicker than a scan."""
    return (
        not line[:1].isalpha() or "\n" in line or "]" in line or "<" in line or "://" in line or "{" in line
    )


def blank_markup(text: str) -> str:
    """Spaces in place of markup, so that offsets stay what they were."""
    return _MARKUP.sub(lambda found: " " * len(found[0]), text)


def without_emphasis(text: str) -> str:
    """Drops only what changes the look. Link targets, lone asterisks and strikes are kept."""
    text = _STRIKE_TAG.sub(STRIKE, _EMPHASIS_TAG.sub(lambda tag: " " if "br" in tag[0][:3] else "", text))
    text = _TABLE_RULE.sub("-", _BULLET.sub("- ", _QUOTED_LINE.sub("\n", text)))
    for _nesting in range(2):
        text = _EMPHASIS.sub(lambda pair: pair[2] or pair[4], text)
    return html.unescape(_LOOSE_EMPHASIS.sub("", text))
