"""YAML settings, with errors that name the line."""

from typing import Any

import yaml

from goldspan.core.model import limits
from goldspan.core.model.errors import InputError
from goldspan.core.model.jsonl import decode

_MOST_ALIASES = 20


class _Loader(yaml.SafeLoader):
    """Bounds nesting and aliases, and refuses a key that stands twice, which YAML would quietly drop."""

    depth = aliases = 0
    current_event: Any

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.depth += 1
        self.aliases += self.check_event(yaml.AliasEvent)
        if self.depth > limits.NESTING or self.aliases > _MOST_ALIASES:
            raise yaml.YAMLError(f"more than {limits.NESTING} levels or {_MOST_ALIASES} aliases")
        if self.check_event(yaml.AliasEvent) and self._is_open(self.anchors.get(self.current_event.anchor)):
            raise yaml.MarkedYAMLError(problem="an alias is inside itself", problem_mark=self.get_mark())
        node = super().compose_node(parent, index)
        self.depth -= 1
        if isinstance(node, yaml.MappingNode):
            seen = set()
            for key, _ in node.value:
                if (name := str(key.value)) in seen:
                    raise yaml.MarkedYAMLError(problem=f"`{name}` appears twice", problem_mark=key.start_mark)
                seen.add(name)
        return node

    @staticmethod
    def _is_open(node: Any) -> bool:
        return node is not None and node.end_mark is None


def parse_yaml_mapping(data: bytes, file: str) -> dict[str, Any]:
    """The mapping that a YAML file holds. An empty file gives an empty mapping."""
    if len(data) > limits.SETTINGS_BYTES:
        raise limits.file_too_large(file, limits.SETTINGS_BYTES, "Keep only settings in it.")
    try:
        value = yaml.load(decode(data, file), _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError.of("yaml", str(error.problem), "Fix the YAML.", file=file, line=line) from None
    except (yaml.YAMLError, ValueError, LookupError, AttributeError, TypeError) as error:
        # PyYAML lets these through for a value that does not fit its tag, such as `!!bool maybe`.
        raise InputError.of("yaml", str(error), "Fix the YAML.", file=file) from None
    if not isinstance(value, dict | None):
        raise InputError.of("yaml", "is not a mapping", "Write it as `name: value` lines.", file=file)
    return value or {}


def line_of(data: bytes, path: list[str]) -> int | None:
    """The line of the deepest key of `path` that the file has."""
    node, line = yaml.compose(decode(data, ""), _Loader), None
    for name in path:
        pairs = node.value if isinstance(node, yaml.MappingNode) else []
        if not (found := next((pair for pair in pairs if pair[0].value == name), None)):
            break
        line, node = found[0].start_mark.line + 1, found[1]
    return line
