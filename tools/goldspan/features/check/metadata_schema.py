"""The team's own JSON Schema for `metadata`. A `$ref` may name a file of the repository, and nothing else."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.validators import validator_for
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from goldspan.core.model.errors import InputError
from goldspan.core.model.jsonl import decode, parse_json
from goldspan.core.model.yaml_text import parse_yaml_mapping

_LONGEST_MESSAGE = 200


class MetadataSchema:
    """A validator for the schema at `path`, whose files come from `read`."""

    def __init__(self, path: str, read: Callable[[str], bytes | None]) -> None:
        self._path, self._read = path, read
        schema = self._load(path)
        self._kind = validator_for(schema, Draft202012Validator)
        # Without a registry of ours, jsonschema would fetch remote references.
        registry: Registry[Any] = Registry(retrieve=cache(self._retrieve))  # type: ignore[call-arg]
        self._validator = self._kind(
            {"$ref": path}, registry=registry, format_checker=self._kind.FORMAT_CHECKER
        )

    def faults(self, metadata: Any) -> Iterator[tuple[str, str]]:
        """Validates an item's metadata, and gives each faulty field with the cause."""
        try:
            for error in self._validator.iter_errors(metadata):
                yield f"metadata{error.json_path[1:]}", error.message[:_LONGEST_MESSAGE]
        except Unresolvable as error:
            raise self._unusable(f"its reference `{error.ref}` is to no schema in the repository") from None
        except RecursionError:
            raise self._unusable("refers to itself without end") from None

    def _retrieve(self, uri: str) -> Resource[Any]:
        if ":" in uri or uri.startswith("/"):
            raise LookupError(uri)
        return Resource.from_contents(self._load(uri), DRAFT202012)

    def _load(self, path: str) -> Any:
        if (data := self._read(path)) is None:
            raise self._unusable("is named by `check.metadata_schema`, but there is no such file")
        is_yaml = path.endswith((".yaml", ".yml"))
        schema = parse_yaml_mapping(data, path) if is_yaml else parse_json(decode(data, path), path)
        if not isinstance(schema, dict) or not isinstance(schema.get("$schema", ""), str):
            raise self._unusable("is not a JSON Schema")
        try:
            validator_for(schema, Draft202012Validator).check_schema(schema)
        except SchemaError as error:
            raise self._unusable(f"is not a JSON Schema: {error.message[:_LONGEST_MESSAGE]}") from None
        return schema

    def _unusable(self, cause: str) -> InputError:
        remedy = "Fix the schema. `check` fetches nothing, so keep what it refers to beside it."
        return InputError.of("bad-schema", cause, remedy, file=self._path)
