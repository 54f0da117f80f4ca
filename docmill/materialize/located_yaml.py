"""YAML in which every scalar stays text (`007`, `no`) and everything knows its line."""

from collections.abc import Mapping
from typing import Any

from ruamel.yaml import YAML, MappingNode, ScalarNode
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from docmill.errors import suggestion


class MappingProblem(Exception):
    """Something wrong in a mapping. The reader adds the file's name."""

    def __init__(self, place: object, message: str) -> None:
        super().__init__(message)
        self.line: int = place if isinstance(place, int) else getattr(place, "line", 1)


class Text(str):
    line = 0


class Items(list[Any]):
    line = 0


class Keys(dict[Text, Any]):
    line = 0


def load(data: bytes) -> Any:
    try:
        root = YAML(typ="safe", pure=True).compose(data)
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = "Inside [ ], put quotes around a value that holds brackets or commas."
        raise MappingProblem(line, f"malformed YAML: {error.problem}. {hint}") from error
    except YAMLError as error:
        raise MappingProblem(1, f"malformed YAML: {error}") from error
    if root is None:
        raise MappingProblem(1, "the file is empty.")
    return _located(root)


def _located(node: Any) -> Any:
    value: Text | Items | Keys
    if isinstance(node, ScalarNode):
        value = Text(node.value)
    elif isinstance(node, MappingNode):
        value = Keys()
        merged: list[dict[Text, Any]] = []
        for key, item in ((_located(key), _located(item)) for key, item in node.value):
            if key == "<<":
                merged += map(as_keys, as_list(item))
            elif as_text(key) in value:
                raise MappingProblem(key, f"the key '{key}' appears twice.")
            else:
                value[key] = item
        for key, item in (pair for other in merged for pair in other.items()):
            value.setdefault(key, item)
    else:
        value = Items(map(_located, node.value))
    value.line = node.start_mark.line + 1
    return value


def as_text(node: Any) -> Text:
    if not isinstance(node, Text):
        raise MappingProblem(node, "a single value must stand here.")
    return node


def as_keys(node: Any) -> dict[Text, Any]:
    if not isinstance(node, dict):
        raise MappingProblem(node, "keys with values must stand here.")
    return node


def as_list(node: Any) -> list[Any]:
    return node if isinstance(node, list) else [] if node is None else [node]


def section(node: Any, spellings: Mapping[str, str], *required: str) -> dict[str, Any]:
    """A node's values under the full names of their keys. Unknown keys are errors."""
    full_names = {
        short: name for name, shorts in spellings.items() for short in [name, *shorts.split()]
    }
    values: dict[str, Any] = {}
    written: dict[str, str] = {}
    for key, value in as_keys(node).items():
        if key not in full_names:
            raise MappingProblem(key, f"unknown key '{key}'. {suggestion(key, spellings)}")
        if (other := written.setdefault(full_names[key], key)) != key:
            raise MappingProblem(key, f"'{key}' and '{other}' are the same key. Keep one.")
        values[full_names[key]] = value
    for name in required:
        if not values.get(name):
            raise MappingProblem(node, f"'{name}' is missing.")
    return values
