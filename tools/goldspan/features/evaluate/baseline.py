"""The earlier result that a new one is held to."""

from pathlib import Path
from typing import NamedTuple

from goldspan.core.model.errors import InputError
from goldspan.core.model.item import Split
from goldspan.features.evaluate.history import find_saved, saved_paths
from goldspan.features.evaluate.results import earlier_result
from goldspan.features.evaluate.rules.changes import against_baseline
from goldspan.features.evaluate.rules.result import Gate, Result
from goldspan.features.evaluate.settings import GateSettings
from goldspan.services.repository.project import Project


class NamedResult(NamedTuple):
    """An earlier result, and what the user called it."""

    name: str
    result: Result


def load_baseline(project: Project, testset: str, split: Split, given: str | None) -> NamedResult | None:
    """Reads the file or the saved result that was named, or else dev's `gates.baseline` if that is saved."""
    if given:
        name, path = (
            given,
            Path(given) if Path(given).is_file() else find_saved(project, testset, split, given),
        )
    elif (own := project.settings(GateSettings).baseline) in (
        saved := saved_paths(project, testset, split)
    ) and split == "dev":
        name, path = str(own), saved[str(own)]
    else:
        return None
    if (result := earlier_result(path)) is None:
        remedy = "Score that run first, with `--save NAME`, and name the result."
        raise InputError.of("no-result", "is not a saved result", remedy, file=path)
    if (result.testset, result.split) != (testset, split):
        cause = f"is a result of {result.testset}/{result.split}, not of {testset}/{split}"
        raise InputError.of("no-result", cause, "Name a result of the split that is scored.", file=path)
    return NamedResult(name, result)


def held_to(
    baseline: NamedResult | None, result: Result, settings: GateSettings, saving: str | None
) -> Result:
    """Adds the gates on change. On dev, a baseline that they need and that is absent fails as a gate."""
    if baseline:
        return against_baseline(baseline.name, baseline.result, result, settings)
    wanted = settings.baseline
    if (
        result.split != "dev"
        or not (wanted or settings.new_failures)
        or (saving and wanted in (saving, None))
    ):
        return result
    detail = (
        f"no result is saved as `{wanted}`; save one with `goldspan score RUN --save {wanted}`"
        if wanted
        else "gates.new_failures needs a baseline; name a saved result in gates.baseline, or with --baseline"
    )
    return result.model_copy(
        update={"gates": (*result.gates, Gate(name="baseline", passed=False, detail=detail))}
    )
