"""Redaction, strata and memory of `goldspan logs`, beside Presidio, a uniform sample and pandas.

python benchmarks/logs.py DATA [ROWS]
"""

import csv
import json
import os
import random
import sys
import tempfile
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

from processes import measure
from stdnum import luhn
from stdnum.cn import ric

from goldspan.core.text.keywords import question_key
from goldspan.core.text.personal_data import Hit, find_personal_data
from goldspan.features.logs.rules.strata import FACETS

KINDS = {
    "EMAIL_ADDRESS": "email",
    "CREDIT_CARD": "card",
    "IBAN_CODE": "iban",
    "IP_ADDRESS": "ip",
    "US_SSN": "ssn",
    "PHONE_NUMBER": "phone",
}
NAME_KINDS = {"PERSON": "name", "STREET_ADDRESS": "address"}
# No word here hints at the kind of number, so each must be known by its shape.
CHINESE_FRAMES = ("我的是{}请帮我查一下", "{}这个能改吗", "上次留的{}，现在不用了", "麻烦改成{}")
PANDAS = (
    "import sys, pandas; log = pandas.read_json(sys.argv[1], lines=True);"
    "log['query'].str.lower().value_counts().sample(200, random_state=0)"
)


def public_cases(data, kinds):
    for line in (data / "pii-synthetic.jsonl").read_bytes().splitlines():
        row = json.loads(line)
        spans = [(kinds.get(s["entity_type"]), s["start_position"], s["end_position"]) for s in row["spans"]]
        yield row["text"], [Hit(*span) for span in spans if span[0]]


def chinese_cases():
    rng = random.Random(0)

    def digits(count):
        return "".join(rng.choices("0123456789", k=count))

    for _ in range(100):
        card = "62" + digits(rng.choice((13, 16)))
        born = f"110105{rng.randint(1950, 2010)}{rng.randint(1, 12):02}{rng.randint(1, 28):02}{digits(3)}"
        values = {
            "phone": rng.choice(("130", "138", "150", "177", "186", "199")) + digits(8),
            "cn_id": born + ric.calc_check_digit(born + "0"),
            "card": card + luhn.calc_check_digit(card),
            "email": f"u{digits(6)}@example.cn",
        }
        for kind, value in values.items():
            for width, shift in (("", 0), (", full width", 0xFEE0)):
                frame = rng.choice(CHINESE_FRAMES)
                start = frame.index("{")
                written = "".join(chr(ord(char) + shift) for char in value)
                yield frame.format(written), [Hit(f"zh {kind}{width}", start, start + len(value))]


def recall(cases, find):
    """A value counts only when every letter and digit of it is inside a hit."""
    caught, total = Counter(), Counter()
    for text, wanted in cases:
        hidden = {n for hit in (find(text) if wanted else ()) for n in range(hit.start, hit.end)}
        for span in wanted:
            total[span.kind] += 1
            caught[span.kind] += all(n in hidden for n in range(span.start, span.end) if text[n].isalnum())
    return {kind: f"{caught[kind]}/{total[kind]}" for kind in sorted(total)}


def presidio_patterns():
    """Presidio's own recognisers for the same kinds, with no threshold."""
    os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""
    from presidio_analyzer import RecognizerRegistry

    registry = RecognizerRegistry()
    registry.load_predefined_recognizers(languages=["en"])
    recognizers = registry.get_recognizers("en", entities=list(KINDS))
    return lambda text: [hit for one in recognizers for hit in one.analyze(text, list(KINDS), None)]


def redaction(data, queries):
    finders = {"goldspan": find_personal_data}
    if find_spec("presidio_analyzer"):
        finders["presidio"] = presidio_patterns()
    cases = [*public_cases(data, KINDS), *chinese_cases()]
    for name, find in finders.items():
        print(name, recall(cases, find))
        print(
            name,
            "hits in",
            sum(bool(find(query)) for query in set(queries)),
            "of",
            len(set(queries)),
            "queries",
        )
    if find_spec("presidio_analyzer") and find_spec("en_core_web_sm"):
        from goldspan.features.logs.presidio import NameFinder

        names = NameFinder({"en": "en_core_web_sm"}, Path())
        print("names", recall(public_cases(data, NAME_KINDS), names))
        print("names: hits in", sum(bool(names(query)) for query in set(queries)), "queries")


def strata(root, log, queries):
    """A run that takes every question gives the stratum of each row, and so of a uniform sample."""

    def sampled(name, size):
        measure(root, "-m", "goldspan", "logs", log, "--size", size, "--testset", name)
        rows = map(json.loads, (root / f"testsets/{name}/inbox.jsonl").read_bytes().splitlines())
        return {question_key(row["question"]): row["provenance"]["stratum"] for row in rows}

    every, ours = sampled("every", len(queries)), list(sampled("sample", 200))
    uniform = [question_key(query) for query in random.Random(0).sample(queries, 200)]
    for name, keys in (("stratified", ours), ("uniform", uniform)):
        counts = {facet: dict(Counter(every[key][facet] for key in keys)) for facet in FACETS}
        filled = len({str(every[key]) for key in keys})
        print(
            name,
            counts,
            f"{len(set(keys))} distinct, {filled} of {len(set(map(str, every.values())))} strata",
        )


def scale(root, queries, rows):
    """Half of the rows are new questions, and all are in conversations of three turns."""
    rng, log = random.Random(0), root / "log.jsonl"
    with log.open("w", encoding="utf-8") as file:
        for n in range(rows):
            query = rng.choice(queries) + (f" plan {n}" if n % 2 else "")
            file.write(json.dumps({"query": query, "session": n // 3, "answer": "An answer. " * 10}) + "\n")
    runs = {
        "goldspan": ["-m", "goldspan", "logs", log, "--size", 200, "--testset", f"rows-{rows}"],
        "pandas": ["-c", PANDAS, log],
    }
    for name, arguments in runs.items():
        print(f"{name}: {rows:,} rows, {log.stat().st_size / 1e6:.0f} MB:", measure(root, *arguments))


def main(data, rows="1000000"):
    data = Path(data).resolve() / "questions"
    log = data / "bing-queries-2020-01.tsv"
    with log.open(encoding="utf-8", newline="") as file:
        queries = [row["Query"] for row in csv.DictReader(file, delimiter="\t")]
    redaction(data, queries)
    with tempfile.TemporaryDirectory() as folder:
        measure(Path(folder), "-m", "goldspan", "init", folder)
        strata(Path(folder), log, queries)
        for size in (int(rows) // 10, int(rows)):
            scale(Path(folder), queries, size)


if __name__ == "__main__":
    main(*sys.argv[1:])
