"""Saved results."""

import re
from pathlib import Path

from pydantic import ValidationError

from goldspan.core.model.errors import InputError, first_findings
from goldspan.core.model.jsonl import decode, parse_json
from goldspan.core.model.record import R, validate
from goldspan.features.evaluate.rules.result import RESULT_FORMAT, Result
from goldspan.features.evaluate.rules.saved import SUMMARY_FORMAT, ResultSummary
from goldspan.services.repository.files import read_whole, write_atomically
from goldspan.services.repository.project import Project

RUNS = "manifests/runs"
RESULTS = "manifests/results"
STAGE_RESULTS = "manifests/scores"


def result_json(result: Result, indent: int | None = None) -> str:
    """Gives a result as it is saved."""
    return result.model_dump_json(indent=indent)


def result_path(project: Project, stem: str) -> Path:
    """Gives the place of a saved result, where `report` looks for it."""
    return project.tree.locate(f"{RESULTS}/{stem}.json")


def save_result(path: Path, result: Result) -> None:
    """Writes a result, whole or not at all."""
    write_atomically(path, result_json(result) + "\n")


def saved_result(path: Path) -> Result | None:
    """Reads a saved result, or returns None for any other kind of file."""
    data = read_whole(path)
    return _parsed(Result, data, path) if _has_format(data, "result_format", RESULT_FORMAT, path) else None


def saved_summary(path: Path) -> ResultSummary | None:
    """Reads a summary that `score --save` wrote, or returns None for any other kind of file."""
    data = read_whole(path)
    is_summary = _has_format(data, "summary_format", SUMMARY_FORMAT, path)
    return _parsed(ResultSummary, data, path) if is_summary else None


def earlier_result(path: Path) -> Result | None:
    """Reads a saved result, or as much of one as a summary holds. Returns None for any other kind of file."""
    if result := saved_result(path):
        return result
    summary = saved_summary(path)
    if summary and summary.split == "holdout":
        remedy = (
            "See the means with `goldspan history --split holdout`, or name a whole result that it lists."
        )
        raise InputError.of("no-result", "contains only the holdout's means, and no items", remedy, file=path)
    return summary.as_result() if summary else None


def read_record(model: type[R], path: Path) -> R:
    """Reads a JSON file that holds one record."""
    return _parsed(model, read_whole(path), path)


def _has_format(data: bytes, key: str, newest: int, path: Path) -> bool:
    found = re.search(rb'"%b"\s*:\s*(\d{1,9})' % key.encode(), data)
    if found and int(found[1]) > newest:
        cause = f"has format {int(found[1])}, and this goldspan reads up to {newest}"
        raise InputError.of("newer-format", cause, "Upgrade goldspan.", file=path)
    return bool(found)


def _parsed(model: type[R], data: bytes, path: Path) -> R:
    text = decode(data, path)
    try:
        return model.model_validate_json(text)
    except ValidationError:
        # The slow way, which names the line or the field.
        try:
            return validate(model, parse_json(text, path), file=path)
        except InputError as error:
            raise InputError(first_findings(error.findings)) from None
