"""A seeded testset repository: Markdown documents of about 43 kB, a tenth Chinese, and one item for each."""

import json
import random
from itertools import accumulate
from pathlib import Path

from goldspan.features.pipeline.init import init_repository

SIZE = 600
# Sections are whole, so documents end a little above this.
DOCUMENT_BYTES = 41_000


class Writer:
    """Sentences of invented words, whose frequencies fall off as those of a real language do."""

    def __init__(self, rng: random.Random, chinese: bool) -> None:
        letters = [chr(0x4E00 + n) for n in range(3000)] if chinese else "eeettaaooiinnsshrdlcumwfgypbvk"
        lengths = (1, 2) if chinese else (2, 9)
        self.rng, self.gap, self.stop = rng, *(("", "。") if chinese else (" ", "."))
        self.vocabulary = ["".join(rng.choices(letters, k=rng.randint(*lengths))) for _ in range(20_000)]
        self.weights = list(accumulate(1 / rank for rank in range(5, 20_005)))
        # Sentences are joined from ready phrases, which is ten times quicker than word by word.
        self.phrases = [self.words(rng.randint(3, 7)) for _ in range(100_000)]

    def words(self, count: int) -> str:
        return self.gap.join(self.rng.choices(self.vocabulary, cum_weights=self.weights, k=count))

    def sentence(self) -> str:
        return (
            self.gap.join(self.rng.choices(self.phrases, k=self.rng.randint(2, 4))).capitalize() + self.stop
        )

    def document(self) -> tuple[str, str]:
        """The text, and one of its sentences."""
        blocks, sentences, size = [f"# {self.words(4)}"], [], 0
        while size < DOCUMENT_BYTES:
            blocks.append(f"## {self.words(3)}")
            for _ in range(self.rng.randint(4, 12)):
                paragraph = [self.sentence() for _ in range(self.rng.choice((1, 2, 3, 3, 4, 5, 6, 9)))]
                sentences += paragraph
                blocks.append(self.gap.join(paragraph))
                size += len(blocks[-1].encode())
        return "\n\n".join(blocks) + "\n", self.rng.choice(sentences)


def make_repository(root: Path, documents: int, status: str = "ready") -> None:
    """The items are in the inbox, not yet pinned."""
    init_repository(root)
    rng = random.Random(0)
    english, chinese = Writer(rng, chinese=False), Writer(rng, chinese=True)
    with (root / "testsets/main/inbox.jsonl").open("w", encoding="utf-8") as inbox:
        for number in range(documents):
            writer = chinese if number % 10 == 0 else english
            doc_id = f"{number // 100:03}/{number:05}.md"
            text, quote = writer.document()
            (root / "corpus" / doc_id).parent.mkdir(exist_ok=True)
            (root / "corpus" / doc_id).write_bytes(text.encode())
            item = {
                "id": f"{rng.getrandbits(48):012x}",
                "question": f"{writer.words(10)}?",
                "ground_truth_answer": writer.words(6),
                "evidence": [{"doc_id": doc_id, "quote": quote, "start_char": text.index(quote)}],
                "difficulty": rng.choice(("easy", "medium", "hard")),
                "status": status,
            }
            inbox.write(json.dumps(item, ensure_ascii=False) + "\n")
