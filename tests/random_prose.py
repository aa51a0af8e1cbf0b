"""Seeded text with all that makes cutting it into words hard."""

_TOKENS = """the a of is not claim claims Claimed hotel hotels night receipt 30 days 1.5 EUR travel manager
don't café CAFÉ cafe\u0301 Straße ﬁle soft\u00adware ＡＢＣ１２ snake_case x—y İstanbul 10² 🙂 \x00 a\u00a0b
等待期 等待期为三十天 保险，合同。 的 第8条 用户ID号 ひらがな の 𠀀𠀁 ⼀ 好好好 “引号” **bold** in**side**
`code` <b>tag</b> [link](https://example.org/path) https://example.org/a.b {#anchor} ~~struck~~ <!--gone-->"""
WORDS = _TOKENS.split(" ")
_OPENINGS = ("", "", "", "", "- ", "1. ", "> ", "| ", "## ", "### ")


def phrase(rng, most=8):
    return " ".join(rng.choices(WORDS, k=rng.randint(0, most)))


def document(rng, paragraphs=12):
    def line():
        return rng.choice(_OPENINGS) + rng.choice((". The ", "。", "\n")).join(
            phrase(rng) for _ in range(rng.choice((1, 2, 3, 15)))
        )

    return "".join(line() + rng.choice(("\n", "\n\n", "\n\n")) for _ in range(rng.randint(0, paragraphs)))
