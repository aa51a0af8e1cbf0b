"""Copies the figures of both READMEs from the benchmark pages. A test fails when they are behind."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"(?s)(?<=<!-- figures: written by `make docs` -->\n).*?(?=<!-- end -->)")

FIGURES = {
    "silent": ("drift", "goldspan", "silent errors"),
    "silent_strict": ("drift", "reanchor, passing at 0.95", "silent errors"),
    "silent_loose": ("drift", "reanchor, passing at 0.90", "silent errors"),
    "kept": ("drift", "goldspan", "harmless kept"),
    "policies": ("drift", "site-policy-2023-2025", "sent to review"),
    "book": ("drift", "rust-book-zh-2024-2026", "sent to review"),
    "answerable": ("new-text#With no model", "1.00", "`abstain` items"),
    "gained": ("new-text#With no model", "1.00", "answers that gained"),
}
"""Each figure's page under docs/benchmarks/, with an optional section, and how its row and column start."""

SPEED_FIGURES = {
    "first": ("speed#Real text", "`fmt` and the first `repro`", "seconds"),
    "again": ("speed#Real text", "`repro` after one edit", "seconds"),
    "peer": ("speed#Real text", "the peer: LangChain", "seconds"),
}
"""The READMEs give these only when a full `make bench` has filled the table."""

TEXTS = {
    "README.md": """\
- **[Verdicts](docs/benchmarks/drift.md).** Of 2,058 edits to documents, {silent} passed wrongly.
  With reanchor, a tool that locates quotes, {silent_strict} to {silent_loose} did.
  {kept} harmless edits needed nobody.
  The rules were written with these documents in view, so expect somewhat less on yours.
- **[Needless review](docs/benchmarks/drift.md#the-cost-of-caution).** After two years of real revisions,
  {policies} of the unchanged sentences of a set of policies went to review.
  In a book that was reworked throughout, {book} did.
- **[New text](docs/benchmarks/new-text.md).** With no model, goldspan finds {answerable} of the new passages
  that answer an open question, and {gained} of those that add to an answer. It was tuned on the same data.
""",
    "README.zh.md": """\
- **[判定](docs/benchmarks/drift.md)**：2,058 处文档修改中，误放行 {silent} 处；
  引文定位工具 reanchor 误放行 {silent_strict} 至 {silent_loose} 处。
  无害修改中有 {kept_zh} 不需要人工。规则是参照这些文档写的，换成你的文档会略差。
- **[多余的复核](docs/benchmarks/drift.md#the-cost-of-caution)**：经过两年的真实修订，
  一组政策文档里没变的句子有 {policies} 进入复核；一本通篇改写的书则有 {book}。
- **[新增内容](docs/benchmarks/new-text.md)**：不用模型时，能回答原本无解问题的新段落可找到
  {answerable}，补充已有答案的可找到 {gained}。参数是在同一批数据上调的。
""",
}
SPEED_TEXTS = {
    "README.md": """\
- **[Speed](docs/benchmarks/speed.md).** With about a million chunks, `fmt` and the first `repro` take
  {first} s, and `repro` after one edit takes {again} s, DVC included. A LangChain and pandas script that
  only cuts the chunks takes {peer} s. The machine is slow, the corpus repeats its paragraphs,
  and times vary by up to a third.
""",
    "README.zh.md": """\
- **[速度](docs/benchmarks/speed.md)**：约一百万个切块时，`fmt` 加首次 `repro` 用时 {first} 秒，
  改一处文档后 `repro` 用时 {again} 秒，均含 DVC。只做切块的 LangChain 加 pandas 脚本用时
  {peer} 秒。测试机器较慢，语料中的段落有重复，各次用时可相差三分之一。
""",
}


def tables(place: str) -> list[list[list[str]]]:
    """Returns the rows of each table in a benchmark page, or in its section after `#`."""
    page, _, section = place.partition("#")
    text = (ROOT / f"docs/benchmarks/{page}.md").read_text("utf-8")
    if section:
        text = text.split(f"\n## {section}\n")[1].partition("\n## ")[0]
    return [
        [[part.strip(" *") for part in line.split("|")[1:-1]] for line in table.splitlines()]
        for table in re.findall(r"(?m)(?:^\|.*\n)+", text)
    ]


def cell(place: str, row: str, column: str) -> str:
    """Returns the cell in the only row and the first column that start with these words."""
    found = []
    for header, _, *rows in tables(place):
        if columns := [number for number, title in enumerate(header) if title.startswith(column)]:
            found += [cells[columns[0]] for cells in rows if cells[0].startswith(row)]
    if len(found) != 1:
        raise LookupError(f"{place} has {len(found)} cells in the row `{row}` and the column `{column}`")
    return found[0]


def pages() -> dict[Path, str]:
    """Returns each README as it should be."""
    has_speed = bool(tables("speed#Real text"))
    figures = {name: cell(*place) for name, place in (FIGURES | (SPEED_FIGURES if has_speed else {})).items()}
    figures["kept_zh"] = figures["kept"].replace(" of ", "/")
    written = {}
    for name, template in TEXTS.items():
        before, after = BLOCK.split((ROOT / name).read_text("utf-8"))
        text = template + (SPEED_TEXTS[name] if has_speed else "")
        written[ROOT / name] = before + text.format(**figures) + after
    return written


if __name__ == "__main__":
    for path, content in pages().items():
        path.write_bytes(content.encode())
