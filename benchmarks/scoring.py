"""`score --qrels` beside ir-measures: 10,000 questions by 100 results, each as a whole process.

Run: python benchmarks/scoring.py
"""

import random
import resource
import tempfile
from pathlib import Path

from processes import measure

QUESTIONS, RESULTS, REPEATS = 10_000, 100, 3
CUTOFFS = (1, 3, 5, 10, 20, 100)
SAME = [*(f"{name}@{k}" for name in ("R", "P", "Success", "nDCG") for k in CUTOFFS), "RR", "AP"]
OURS = ["-m", "goldspan", "score", "run", "--qrels", "qrels"]
COMMANDS = {
    "goldspan, 26 metrics with intervals": OURS,
    "goldspan, the same as JSON with every question's scores": [*OURS, "--format", "json"],
    "ir-measures, the same 26 means": ["-m", "ir_measures", "qrels", "run", *SAME],
    "ir-measures, 5 means": ["-m", "ir_measures", "qrels", "run", "R@10", "P@10", "nDCG@10", "RR", "AP"],
}


def write_files(folder: Path) -> None:
    """Ten graded judgments a question, about half of them among its results."""
    draw = random.Random(0)
    with (folder / "run").open("w") as run, (folder / "qrels").open("w") as qrels:
        for question in range(QUESTIONS):
            names = [f"d{number}" for number in draw.sample(range(1_000_000), 2 * RESULTS)]
            scores = sorted((draw.uniform(0, 30) for _ in range(RESULTS)), reverse=True)
            run.writelines(
                f"q{question} Q0 {names[n]} {n + 1} {s:.4f} system\n" for n, s in enumerate(scores)
            )
            qrels.writelines(f"q{question} 0 {name} {draw.randrange(4)}\n" for name in draw.sample(names, 10))


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    costs = {name: [] for name in COMMANDS}
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder))
        for _ in range(REPEATS):
            for name, arguments in COMMANDS.items():
                before = children_cpu()
                cost = measure(Path(folder), *arguments)
                costs[name].append((cost.seconds, children_cpu() - before, cost.megabytes))
    print(f"| best of {REPEATS} | wall s | CPU s | MB |\n|---|---|---|---|")
    for name, runs in costs.items():
        print("| {} | {:.2f} | {:.2f} | {:.0f} |".format(name, *map(min, zip(*runs, strict=True))))


if __name__ == "__main__":
    main()
