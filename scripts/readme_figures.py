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
}
"""Each figure's page under docs/benchmarks/, the start of its row, and the start of its column's title."""

TEXTS = {
    "README.md": """\
- **[Verdicts](docs/benchmarks/drift.md).** Of 2,058 edits to documents, {silent} passed wrongly.
  With reanchor, a tool that locates quotes, {silent_strict} to {silent_loose} did.
  {kept} harmless edits needed nobody.
  The rules were written with these documents in view, so expect somewhat less on yours.
- **[Needless review](docs/benchmarks/drift.md#the-cost-of-caution).** After two years of real revisions,
  {policies} of the unchanged sentences of a set of policies went to review.
  In a book that was reworked throughout, {book} did.
""",
    "README.zh.md": """\
- **[判定](docs/benchmarks/drift.md)**：2,058 处文档修改中，误放行 {silent} 处；
  引文定位工具 reanchor 误放行 {silent_strict} 至 {silent_loose} 处。
  无害修改中有 {kept_zh} 不需要人工。规则是参照这些文档写的，换成你的文档会略差。
- **[多余的复核](docs/benchmarks/drift.md#the-cost-of-caution)**：经过两年的真实修订，
  一组政策文档里没变的句子有 {policies} 进入复核；一本通篇改写的书则有 {book}。
""",
}


def cell(page: str, row: str, column: str) -> str:
    """Returns the one cell in a page's tables whose row and column start with these words."""
    text = (ROOT / f"docs/benchmarks/{page}.md").read_text("utf-8")
    found = []
    for table in re.findall(r"(?m)(?:^\|.*\n)+", text):
        header, _, *rows = (
            [part.strip(" *") for part in line.split("|")[1:-1]] for line in table.splitlines()
        )
        for cells in rows:
            if cells[0].startswith(row):
                found += [
                    value for title, value in zip(header, cells, strict=True) if title.startswith(column)
                ]
    if len(found) != 1:
        raise LookupError(f"{page}.md has {len(found)} cells in the row `{row}` and the column `{column}`")
    return found[0]


def pages() -> dict[Path, str]:
    """Returns each README as it should be."""
    figures = {name: cell(*place) for name, place in FIGURES.items()}
    figures["kept_zh"] = figures["kept"].replace(" of ", "/")
    written = {}
    for name, template in TEXTS.items():
        before, after = BLOCK.split((ROOT / name).read_text("utf-8"))
        written[ROOT / name] = before + template.format(**figures) + after
    return written


if __name__ == "__main__":
    for path, content in pages().items():
        path.write_bytes(content.encode())
