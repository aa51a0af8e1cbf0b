"""`judge sample`: a random sample of a result's answers, as a sheet for people to label."""

import random
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from goldspan.core.model.errors import Finding, InputError
from goldspan.features.evaluate.rules.cautions import caution
from goldspan.features.evaluate.rules.fitted import FittedMetric
from goldspan.features.evaluate.saved_answers import saved_answers
from goldspan.services.repository.files import replacing
from goldspan.services.repository.project import Project
from goldspan.services.tables.writer import write_rows

_SUFFIXES = (".csv", ".xlsx", ".tsv", ".jsonl")


@dataclass(frozen=True)
class SampleSheet:
    """A sheet that was written."""

    path: str
    rows: int
    of: int
    warnings: tuple[Finding, ...]


def write_sample(
    project: Project, result_path: Path, output: Path, metric: FittedMetric, size: int, seed: int
) -> SampleSheet:
    """Writes the sheet in random order, so that its first rows are a random sample too.

    It shows no grade, which would sway the people who label.
    """
    saved = saved_answers(project, result_path, metric)
    if output.exists():
        raise InputError.of(
            "exists", "exists, and may hold people's labels", "Choose another --output.", file=output
        )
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
    spans = {
        one.id: [*one.retrieved, *(span for entry in one.evidence for span in entry)]
        for one in saved.result.items
    }
    secret = [
        i
        for i in drawn
        if any(project.corpus.is_confidential(doc_id) for span in spans[i] for doc_id in span.doc_ids)
    ]
    incomplete = [item_id for item_id in drawn if item_id in saved.incomplete]
    warnings = (
        *caution(
            "confidential",
            "the sheet may hold confidential text",
            secret,
            "Give it only to people who may read that.",
        ),
        *caution(
            "unplaced-passage",
            "retrieved text that the corpus does not hold",
            incomplete,
            "The sheet lacks those passages. Read them in the run file.",
        ),
    )
    return SampleSheet(str(output), len(rows), len(saved.answers), warnings)
