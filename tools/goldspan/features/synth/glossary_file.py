"""A team's glossary: a YAML or JSON mapping, or a table with a column of terms and one of synonyms."""

import re
from pathlib import Path

from goldspan.core.model.errors import InputError
from goldspan.core.model.record import validate
from goldspan.core.model.yaml_text import parse_yaml_mapping
from goldspan.features.synth.settings import VarySettings
from goldspan.services.tables.reader import Columns, read_rows
from goldspan.services.tables.text_lines import read_json

_COLUMNS = Columns(
    {
        "term": ["word", "术语", "词", "词语", "原词", "标准词"],
        "synonyms": ["synonym", "alias", "aliases", "同义词", "近义词", "别名"],
    },
    required=["term", "synonyms"],
)
_BETWEEN_SYNONYMS = re.compile(r"[,;|，；、\n]")


def read_glossary(path: Path, encoding: str = "utf-8") -> dict[str, tuple[str, ...]]:
    """Reads a glossary file as a mapping from each term to its synonyms."""
    if (mapping := _mapping(path, encoding)) is not None:
        found = validate(VarySettings, {"glossary": mapping}, file=path).glossary
    else:
        found = {}
        for row in read_rows(path, _COLUMNS, encoding):
            cell = row.fields.get("synonyms")
            given = cell if isinstance(cell, list) else _BETWEEN_SYNONYMS.split(row.text("synonyms"))
            term, synonyms = row.text("term"), tuple(filter(None, (str(one).strip() for one in given)))
            if not (term and synonyms):
                raise row.error("lacks its term or its synonyms", "Fill in both, or delete the row.")
            found[term] = found.get(term, ()) + synonyms
    if not found:
        raise InputError.of("empty-glossary", "has no terms", "Add some, or leave out --glossary.", file=path)
    return found


def _mapping(path: Path, encoding: str) -> object:
    """None for a file of rows."""
    if path.suffix.lower() in (".yaml", ".yml"):
        return parse_yaml_mapping(path.read_bytes(), str(path))
    value = read_json(path, encoding) if path.suffix.lower() == ".json" else None
    return value if isinstance(value, dict) else None
