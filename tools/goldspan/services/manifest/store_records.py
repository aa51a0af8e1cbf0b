"""Chunks inside the replies and rows of vector stores."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from goldspan.core.model.errors import InputError
from goldspan.core.model.jsonl import parse_json

# Where a search's or a scroll's reply has its rows. Weaviate's has them under `Get` and a class's name.
_LISTS = ("hits", "result", "points", "objects", "data", "Get", "matches", "rows")
_HOLDERS = ("metadata", "metadata_", "cmetadata", "meta", "$meta", "payload", "properties", "_source")
_NODE = "_node_content"
_FROM_NODE = ("text", "start_char_idx", "end_char_idx")


def chunk_records(record: dict[str, Any]) -> Iterator[Any]:
    """Yields a record for each chunk that a store's reply or row holds."""
    for one in _columns_as_rows(record) or _listed(record) or [record]:
        yield _opened(_chunk(one)) if isinstance(one, dict) else one


def _columns_as_rows(record: dict[str, Any]) -> list[dict[str, Any]]:
    """Chroma's `collection.get()` has a list for each field."""
    ids = record.get("ids")
    if not isinstance(ids, list) or not isinstance(record.get("documents"), list):
        return []
    lists = {"id": ids, "text": record["documents"], "metadata": record.get("metadatas")}
    whole = {
        name: cells for name, cells in lists.items() if isinstance(cells, list) and len(cells) == len(ids)
    }
    return [dict(zip(whole, cells, strict=True)) for cells in zip(*whole.values(), strict=True)]


def _listed(value: Any, any_key: bool = False) -> list[Any]:
    if isinstance(value, list):
        return value if value and isinstance(value[0], dict) else []
    if not isinstance(value, dict) or value.keys() & {"id", "_id", "text", "content", "page_content"}:
        return []
    keys = [key for key in value if any_key or key in _LISTS]
    return [row for key in keys for row in _listed(value[key], any_key=key == "Get")]


def _chunk(record: dict[str, Any]) -> dict[str, Any]:
    if "lc" in record and isinstance(record.get("kwargs"), dict):  # LangChain's `id` is a class's path here.
        return {"kwargs": record["kwargs"]}
    if isinstance(
        source := record.get("_source"), dict
    ):  # Alone, `_source` would pass for a document's name.
        return {"chunk_id": record.get("_id")} | {
            f"_source.{key}": cell for key, cell in _opened(source).items()
        }
    return record


def _opened(record: dict[str, Any]) -> dict[str, Any]:
    """Parses the objects that stores keep as strings. LlamaIndex keeps a node's text in one."""
    holders = (name for name in record if name.lower() in _HOLDERS)
    inner = {name: _opened(found) for name in holders if (found := _object(record[name]))}
    node = _object(record.get(_NODE))
    return record | inner | {name: node[name] for name in _FROM_NODE if node.get(name) not in (None, "")}


def _object(value: Any) -> dict[str, Any]:
    if isinstance(value, str) and value.startswith("{"):
        with suppress(InputError):
            value = parse_json(value, None)
    return value if isinstance(value, dict) else {}
