"""What the score stage prints."""

from collections.abc import Mapping

from goldspan.core.text.messages import counted
from goldspan.features.evaluate.rules.result import Result


def stage_text(testsets: Mapping[str, Result]) -> str:
    """Gives one line for each testset."""
    return "\n".join(f"{name}: {_line(result)}" for name, result in testsets.items())


def _line(result: Result) -> str:
    if not (result.items or result.stale):
        return "no dev items to score"
    parts = [f"{counted(len(result.items), 'dev item')} scored with BM25"]
    parts += [f"{len(result.stale):,} set aside as stale"] if result.stale else []
    names = (name for name in (f"recall@{result.k}", "mrr") if name in result.metrics)
    parts += [f"{name} {result.metrics[name].mean:.3f}" for name in names]
    failed = ", ".join(gate.name for gate in result.gates if not gate.passed)
    return ", ".join(parts) + (f"; `goldspan score` would fail these gates: {failed}" if failed else "")
