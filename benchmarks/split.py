"""How well `split` keeps paraphrases together, how it grows, and how often the word-based checks speak.

python benchmarks/split.py DATA
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import linear_kernel
from workload import Writer

from goldspan.core.model.entry import Entry
from goldspan.core.model.item import Item
from goldspan.core.model.record import json_line
from goldspan.core.splitting.groups import Groups
from goldspan.core.splitting.plan import Rules, plan_split
from goldspan.core.splitting.similar import QuestionIndex
from goldspan.core.text.normalize import has_han
from goldspan.features.check.rules.contradictions import copies
from goldspan.features.pipeline.init import init_repository

GOLDSPAN = (sys.executable, "-m", "goldspan")
SHARE = 0.2
SEEDS = range(5)


def entries_of(questions, split="inbox"):
    return [Entry(Item(id=key, question=question), "main", split) for key, question in questions.items()]


def ours(questions, rng):
    return set(plan_split(entries_of(questions), Rules(SHARE)).holdout)


def at_random(questions, rng):
    return set(rng.sample(list(questions), round(SHARE * len(questions))))


def by_ngrams(questions, rng):
    """Connected components over a cosine of 0.4, on character n-grams; whole components at random."""
    ids, groups = list(questions), Groups()
    sizes = (1, 3) if has_han(questions[ids[0]]) else (2, 4)
    vectors = TfidfVectorizer(analyzer="char_wb", ngram_range=sizes).fit_transform(questions.values())
    for one, other in zip(*(linear_kernel(vectors) >= 0.4).nonzero(), strict=True):
        groups.join(ids[one], ids[other])
    holdout, sets = set(), list(groups.sets(ids).values())
    for members in rng.sample(sets, len(sets)):
        if len(holdout) + len(members) <= SHARE * len(ids):
            holdout.update(members)
    return holdout


def paraphrases(path):
    pairs = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
    for method in (ours, by_ngrams, at_random):
        parted, shares = [], []
        for rng in map(random.Random, SEEDS):
            ids = [(f"{rng.getrandbits(48):x}", f"{rng.getrandbits(48):x}") for _ in pairs]
            questions = dict(zip(sum(ids, ()), (text for pair in pairs for text in pair), strict=True))
            holdout = method(questions, rng)
            parted.append(sum((one in holdout) != (other in holdout) for one, other in ids) / len(ids))
            shares.append(len(holdout) / len(questions))
        ranges = (f"{min(values):.1%}-{max(values):.1%}" for values in (parted, shares))
        print(path.stem, method.__name__, "parted {}, holdout {}".format(*ranges))
    index = QuestionIndex((str(number), first) for number, (first, _) in enumerate(pairs))
    caught = sum(str(number) in index.near_equal(second) for number, (_, second) in enumerate(pairs))
    print(f"{path.stem}: the leak check calls {caught / len(pairs):.1%} of the pairs near-equal")


def word_checks(path):
    """On a reading-comprehension set: how many questions seem to repeat another, or their paragraph."""
    articles = json.loads(path.read_bytes())["data"]
    paragraphs = [paragraph for article in articles for paragraph in article["paragraphs"]]
    questions = {qa["id"]: qa["question"] for paragraph in paragraphs for qa in paragraph["qas"]}
    index = QuestionIndex(questions.items())
    alike = sum(bool(set(index.near_equal(question)) - {key}) for key, question in questions.items())
    copied = sum(copies(qa["question"], one["context"]) for one in paragraphs for qa in one["qas"])
    total = len(questions)
    print(
        f"{path.stem}, {total} questions: near-equal to another {alike / total:.1%}, copy their paragraph "
        f"{copied / total:.1%}"
    )


def growth(count):
    """Whole commands, on questions with no corpus, so that only the comparison of questions is at work."""
    rng = random.Random(0)
    english, chinese = Writer(rng, chinese=False), Writer(rng, chinese=True)
    questions = ((english if n % 10 else chinese).words(10) for n in range(count))
    rows = ({"id": f"{n:06}", "question": q, "expected_behavior": "abstain"} for n, q in enumerate(questions))
    with tempfile.TemporaryDirectory() as folder:
        root = init_repository(Path(folder)).root
        (root / "testsets/main/inbox.jsonl").write_text("".join(map(json_line, rows)), encoding="utf-8")
        print(f"split, {count:,} items: {cpu_seconds(root, 'split', '--dry-run'):.2f} CPU s")
        subprocess.run([*GOLDSPAN, "split"], cwd=root, capture_output=True, check=True)
        print(f"check, {count:,} items: {cpu_seconds(root, 'check'):.2f} CPU s")


def cpu_seconds(root, *arguments):
    def once():
        start = sum(os.times()[2:4])
        subprocess.run([*GOLDSPAN, *arguments], cwd=root, capture_output=True, check=True)
        return sum(os.times()[2:4]) - start

    return min(once() for _ in range(3))


if __name__ == "__main__":
    data = Path(sys.argv[1])
    for file in sorted(data.glob("questions/paraphrases-*.tsv")):
        paraphrases(file)
    for file in sorted(data.glob("spans/xquad/*.json")):
        word_checks(file)
    for size in (1_000, 10_000):
        growth(size)
