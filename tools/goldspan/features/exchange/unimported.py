"""Whether a sheet that an export would replace holds work that the testset lacks."""

from pathlib import Path

from goldspan.core.model.errors import InputError
from goldspan.features.exchange.formats import table
from goldspan.features.exchange.formats.incoming import ImportRequest
from goldspan.features.exchange.report import Imported
from goldspan.features.exchange.sheet_edits import take_edits
from goldspan.services.repository.outputs import sheet_changed
from goldspan.services.repository.project import Project
from goldspan.services.tables.reader import Columns, read_rows
from goldspan.services.testset.files import load_testset

# Only `export flat` and `export chunks` write these. They are for programs, so no edit comes back from them.
_FOR_PROGRAMS = Columns({"required_chunks_count": [], "labelled_by": [], "chunk_uuid": []}, required=[])


def has_unimported_edits(project: Project, name: str, path: Path) -> bool:
    """Whether importing the sheet would change, add or refuse anything. One that cannot be read may."""
    try:
        if _is_for_programs(path):
            return bool(sheet_changed(project, path))
        batch, report = table.read(ImportRequest(path)), Imported(name)
        edits = take_edits(project, load_testset(project, name), batch, report)
    except InputError:
        return True
    return bool(edits or report.refused or batch.questions or batch.left_out)


def _is_for_programs(path: Path) -> bool:
    row = next(iter(read_rows(path, _FOR_PROGRAMS, "utf-8")), None)
    columns = set(row.columns) if row else set()
    return "chunk_uuid" in columns or {"required_chunks_count", "labelled_by"} <= columns
