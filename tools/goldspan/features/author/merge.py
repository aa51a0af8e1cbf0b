"""The merge driver: a testset's JSONL files, merged record by record."""

from contextlib import suppress
from pathlib import Path

from goldspan.core.model.candidates import CANDIDATES_FILE
from goldspan.core.model.errors import InputError, warn_user
from goldspan.core.model.item import Item
from goldspan.core.model.jsonl import decode, numbered_lines, parse_line
from goldspan.core.model.record import digest_of, json_line, validate
from goldspan.features.author.rules.merge import Conflict, Row, merge_rows, merge_snapshots
from goldspan.services.repository import git
from goldspan.services.repository.files import read_whole, write_atomically
from goldspan.services.testset.snapshots import SNAPSHOT_FILES


def merge_files(base: Path, ours: Path, theirs: Path, name: str = "") -> bool:
    """Writes the result over `ours`, as git expects, and says whether it is free of conflicts."""
    try:
        merge = merge_snapshots if name.endswith(SNAPSHOT_FILES) else merge_rows
        merged = merge(*(_rows(path, name) for path in (base, ours, theirs)))
    except InputError:
        # Git would take a bare failure for a conflict with no markers, and their side could be lost unseen.
        return git.merge_lines(base, ours, theirs)
    write_atomically(ours, "".join(map(_text, merged)))
    conflicts = [row for row in merged if isinstance(row, Conflict)]
    for conflict in conflicts:
        cause = f"`{_key(conflict.ours or conflict.theirs or {}, name)}`: {conflict.cause}"
        warn_user("merge-conflict", cause, "Keep the right line, and delete the markers.", file=name or None)
    return not conflicts


def _rows(path: Path, name: str) -> dict[str, Row]:
    rows: dict[str, Row] = {}
    for number, line in numbered_lines(decode(read_whole(path), path)):
        row = parse_line(line, path, number)
        if not isinstance(row, dict) or rows.setdefault(_key(row, name), row) != row:
            raise InputError.of("duplicate-id", "cannot be merged by id", "Merge it by hand.", file=path)
    return rows


def _key(row: Row, name: str) -> str:
    if name.endswith(CANDIDATES_FILE):
        return str(row.get("item_id"))
    if "id" in row and "item_id" not in row:
        return str(row["id"])
    # The other files are logs, whose rows are added and never edited.
    return f"{row.get('item_id', '')}\0{row.get('at', '')}\0{digest_of(row)}"


def _text(row: Row | Conflict | None) -> str:
    if isinstance(row, Conflict):
        return f"<<<<<<< ours ({row.cause})\n{_text(row.ours)}=======\n{_text(row.theirs)}>>>>>>> theirs\n"
    with suppress(InputError):
        row = validate(Item, row).stored()
    return "" if row is None else json_line(row)
