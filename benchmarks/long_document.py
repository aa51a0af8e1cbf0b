"""A repository of one long document, in which a name has been replaced in every sentence.

The document is made of the words of a given text, and has 125 items for each MB.
"""

import json
import random
import re
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

from goldspan.features.author.fmt import fmt
from goldspan.services.repository.project import Project

ITEMS_PER_MEGABYTE = 125


def sentences(model: str, size: int) -> list[str]:
    """Makes sentences in which each word follows one that it follows in the model."""
    words = re.findall("[a-z]+", model)
    following, chance, made = defaultdict(list), random.Random(0), []
    for word, after in pairwise([*words, words[0]]):
        following[word].append(after)
    while size > 0:
        chain = [chance.choice(words)]
        while len(chain) < 18:
            chain.append(chance.choice(following[chain[-1]]))
        chain.insert(chance.randrange(1, 18), "TTS")
        made.append(" ".join(chain) + ".")
        size -= len(made[-1])
    return [one[0].upper() + one[1:] for one in made]


def make_renamed_document(root: Path, model: str, megabytes: float) -> None:
    """Makes the repository, pins its items, and replaces the name."""
    made = sentences(model, int(megabytes * 1e6))
    text = "".join(
        f"\n\n## Topic {n // 12}\n" * (n % 12 == 0) + ("\n\n" if n % 4 == 0 else " ") + one
        for n, one in enumerate(made)
    )
    quotes = random.Random(0).sample(made, max(1, round(megabytes * ITEMS_PER_MEGABYTE)))
    items = (
        {"id": f"s{n}", "question": quote[:40], "evidence": [{"doc_id": "long.md", "quote": quote}]}
        for n, quote in enumerate(quotes)
    )
    (root / "testsets/main").mkdir(parents=True)
    (root / "corpus").mkdir()
    (root / "params.yaml").write_text("format_version: 2\n")
    (root / "corpus/long.md").write_text("# Handbook" + text)
    (root / "testsets/main/dev.jsonl").write_text("".join(json.dumps(item) + "\n" for item in items))
    fmt(Project.open(root))
    (root / "corpus/long.md").write_text("# Handbook" + text.replace("TTS", "DSO"))
