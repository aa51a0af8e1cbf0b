"""`judge sample`: a random sample of a result's answers, as a sheet for people to label."""

import random
import shutil
import tempfile
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from goldspan.core.model.errors import Finding
from goldspan.features.evaluate.rules.cautions import caution
from goldspan.features.evaluate.rules.fitted import FittedMetric
from goldspan.features.evaluate.saved_answers import saved_answers
from goldspan.services.repository.files import replacing
from goldspan.services.repository.outputs import guard_output, remember_sheet
from goldspan.services.repository.project import Project
from goldspan.services.tables.writer import write_rows
from goldspan.services.testset.outlet_gate import OutletGate

_SUFFIXES = (".csv", ".xlsx", ".tsv", ".jsonl")


@dataclass(frozen=True)
class SampleSheet:
    """A sheet that was written."""

    path: str
    rows: int
    of: int
    warnings: tuple[Finding, ...]


def write_sample(
    project: Project,
    result_path: Path,
    output: Path,
    metric: FittedMetric,
    size: int,
    seed: int,
    *,
    force: bool = False,
) -> SampleSheet:
    """Writes the sheet in random order, so that its first rows are a random sample too.

    It shows no grade, which would sway the people who label.
    """
    saved = saved_answers(project, result_path, metric)
    guard_output(output, force=force, inputs=[result_path], project=project, is_sheet=True)
    drawn = random.Random(seed).sample(sorted(saved.answers), len(saved.answers))[:size]
    against = "reference" if metric == "correctness" else "passages"
    header = ["id", "label", "question", against, "answer"]
    rows = [
        dict(zip(header, [item_id, "", one.question, "\n\n".join(one.sources), one.answer], strict=True))
        for item_id, one in ((item_id, saved.answers[item_id]) for item_id in drawn)
    ]
    with replacing(output) as temporary, tempfile.TemporaryDirectory() as folder:
        # The writer knows a format by the file's ending.
        write_rows(sheet := Path(folder, output.name), rows, _SUFFIXES, header, {"label": ("yes", "no")})
        shutil.move(sheet, temporary)
    remember_sheet(project, output, is_sheet=True)
    gate, scores = OutletGate(project), {one.id: one for one in saved.result.items}
    secret = [
        item_id
        for item_id, one in ((item_id, scores[item_id]) for item_id in drawn)
        if not gate.allows_reply(chain(one.retrieved, *one.evidence), one.answer, one.reference)
    ]
    incomplete = [item_id for item_id in drawn if item_id in saved.incomplete]
    warnings = (
        *caution(
            "confidential",
            "the sheet may contain confidential text",
            secret,
            "Give it only to people who may read that.",
        ),
        *caution(
            "unplaced-passage",
            "retrieved text that the corpus does not contain",
            incomplete,
            "The sheet lacks those passages. Read them in the run file.",
        ),
    )
    return SampleSheet(str(output), len(rows), len(saved.answers), warnings)
