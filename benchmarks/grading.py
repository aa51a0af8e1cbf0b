"""How well the rules and a fitted judge agree with the labels on public answers.

    python benchmarks/grading.py FILE... [-- OPTIONS FOR `goldspan judge fit`]

A row of a file has `question`, `answer` and one label: `correct` (with `reference`), `faithful` (with
`passages`) or `behavior`.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from goldspan.core.model.record import json_line
from goldspan.core.statistics.agreement import agreement


def goldspan(root, *arguments):
    command = [sys.executable, "-m", "goldspan", *arguments]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def scored(root, rows):
    """Makes each row an item whose document holds what was retrieved for it, and scores the answers."""
    goldspan(root, "init", ".")
    items, replies, documents = [], [], {}
    for number, row in enumerate(rows):
        passages = row.get("passages") or [row.get("reference", "None.")]
        text = "\n\n".join(" ".join(passage.replace("\ufeff", "").split()) for passage in passages).strip()
        span = {"doc_id": documents.setdefault(text, f"{number}.txt"), "start_char": 0, "end_char": len(text)}
        item = {"id": f"q{number}", "question": row["question"], "ground_truth_answer": row.get("reference")}
        item["expected_behavior"] = row.get("behavior", "answer")
        items.append(item | {"evidence": [span | {"quote": text}] * (item["expected_behavior"] == "answer")})
        replies.append({"id": item["id"], "retrieved": [span], "answer": row["answer"]})
    files = {f"corpus/{name}": text for text, name in documents.items()}
    files["testsets/main/dev.jsonl"], files["run.jsonl"] = (
        "".join(map(json_line, one)) for one in (items, replies)
    )
    for name, content in files.items():
        (root / name).write_text(content, "utf-8")
    result = json.loads(goldspan(root, "score", "run.jsonl", "-o", "result.json", "--format", "json"))
    metrics = {item["id"]: item["metrics"] for item in result["items"]}
    return [metrics[item["id"]] for item in items]


def measure(root, rows, options):
    metrics = scored(root, rows)
    if "behavior" in rows[0]:
        right = Counter(row["behavior"] for row, own in zip(rows, metrics, strict=True) if own["behavior"])
        return {name: f"{right[name]} of {n}" for name, n in Counter(row["behavior"] for row in rows).items()}
    label, metric = ("correct", "correctness") if "correct" in rows[0] else ("faithful", "faithfulness")
    labels = ({"id": f"q{number}", "label": row[label]} for number, row in enumerate(rows))
    (root / "labels.jsonl").write_text("".join(map(json_line, labels)), "utf-8")
    fit = ("judge", "fit", "fitted", "result.json", "labels.jsonl", "--metric", metric, "--format", "json")
    outcome = json.loads(goldspan(root, *fit, *options))
    found = {"fitted": outcome["agreement"], **outcome["rivals"], "made": outcome["made_examples"]}
    if metric == "correctness":
        pairs = [(bool(own["pass"]), row[label]) for row, own in zip(rows, metrics, strict=True)]
        found["pass"] = round(
            agreement(dict(zip("ab", pair, strict=True)) for pair in pairs).pairs[0].kappa, 3
        )
        found["good failed, bad passed"] = pairs.count((False, True)), pairs.count((True, False))
    return found


if __name__ == "__main__":
    arguments = sys.argv[1:] or sys.exit(__doc__)
    cut = arguments.index("--") if "--" in arguments else len(arguments)
    for path in map(Path, arguments[:cut]):
        with path.open(encoding="utf-8") as lines, tempfile.TemporaryDirectory() as folder:
            print(
                path.stem,
                measure(Path(folder), list(map(json.loads, lines)), arguments[cut + 1 :]),
                flush=True,
            )
