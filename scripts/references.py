"""Writes the reference pages and the item schema from the code. A test fails when they are behind."""

import inspect
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click
from pydantic import BaseModel

import goldspan
from goldspan.cli import goldspan as command_line
from goldspan.core.model.evidence import Context, Evidence
from goldspan.features.sections import all_sections

DOCS = Path(__file__).resolve().parent.parent / "docs"
NOTE = "<!-- Written by `make docs` from the code. -->"


def kind(schema: dict[str, Any]) -> str:
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return " or ".join(dict.fromkeys(kind(option) for option in options if option.get("type") != "null"))
    if "enum" in schema:
        return ", ".join(f"`{value}`" for value in schema["enum"])
    if schema.get("type") == "array":
        return f"list of {kind(schema['items'])}" if schema.get("items") else "list"
    return str(schema.get("type", "object"))


def field_rows(model: type[BaseModel], prefix: str, nested: bool) -> Iterator[str]:
    properties = model.model_json_schema()["properties"]
    for name, field in model.model_fields.items():
        if nested and inspect.isclass(field.annotation) and issubclass(field.annotation, BaseModel):
            yield from field_rows(field.annotation, f"{prefix}{name}.", nested)
            continue
        value = None if field.is_required() else field.get_default(call_default_factory=True)
        spelled = json.dumps(value, ensure_ascii=False, default=lambda inner: inner.stored())
        default = "required" if field.is_required() else "" if value in (None, (), {}) else f"`{spelled}`"
        cells = (f"`{prefix}{name}`", kind(properties[name]), default, field.description or "")
        yield f"| {' | '.join(cell.replace('|', '&#124;') for cell in cells)} |"


def section(title: str, model: type[BaseModel], prefix: str = "", nested: bool = False) -> str:
    rows = ["| field | type | default | meaning |", "|---|---|---|---|", *field_rows(model, prefix, nested)]
    return "\n\n".join([f"## {title}", inspect.getdoc(model) or "", "\n".join(rows)])


def commands(command: click.Command, context: click.Context) -> Iterator[str]:
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```"
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            if (inner := command.get_command(context, name)) and not inner.hidden:
                yield from commands(inner, click.Context(inner, context, name, terminal_width=100))


def call_of(function: Callable[..., object]) -> str:
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    spelled = [
        f"**{p.name}" if p.kind is p.VAR_KEYWORD else p.name if p.default is p.empty else f"{p.name}=..."
        for p in parameters
    ]
    if named := [number for number, p in enumerate(parameters) if p.kind is p.KEYWORD_ONLY]:
        spelled.insert(named[0], "*")
    return f"({', '.join(spelled)})"


def api() -> Iterator[str]:
    yield (
        "`import goldspan` gives these names, and they are kept in later releases. All else is internal. "
        "[Python and pytest](../python.md) has examples."
    )
    for name in sorted(set(goldspan.__all__) - {"__version__"}, key=str.lower):
        thing = getattr(goldspan, name)
        yield f"## `{name}{call_of(thing) if inspect.isfunction(thing) else ''}`\n\n{inspect.getdoc(thing)}"
        if inspect.isclass(thing) and thing.__module__.startswith("goldspan.api."):
            for method, function in vars(thing).items():
                if inspect.isfunction(function) and not method.startswith("_"):
                    yield f"### `{name}.{method}{call_of(function)}`\n\n{inspect.getdoc(function)}"


def pages() -> dict[Path, str]:
    root = click.Context(command_line, None, "goldspan", terminal_width=100, **command_line.context_settings)
    item_parts = {"Item": goldspan.Item, "Evidence": Evidence, "Pinned context": Context}
    bodies = {
        "commands": ["# Commands", *commands(command_line, root)],
        "item-fields": ["# Item fields", *(section(title, model) for title, model in item_parts.items())],
        "parameters": [
            "# Parameters",
            "The sections of `params.yaml`. DVC needs `corpus`, `access` and `chunking` to be present.",
            *(section(name, model, f"{name}.", nested=True) for name, model in all_sections().items()),
        ],
        "python": ["# Python API", *api()],
    }
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **goldspan.Item.model_json_schema()}
    return {
        DOCS / "item.schema.json": json.dumps(schema, ensure_ascii=False, indent=2) + "\n",
        **{
            DOCS / f"reference/{name}.md": "\n\n".join([NOTE, *parts]) + "\n"
            for name, parts in bodies.items()
        },
    }


if __name__ == "__main__":
    for path, content in pages().items():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode())
