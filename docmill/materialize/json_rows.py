"""The rows of a JSON source, by JSONPath."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

from jsonpath_rfc9535 import JSONPathError, JSONPathNode, JSONPathQuery, compile

from docmill.errors import UnusableInput
from docmill.materialize.cells import Row
from docmill.materialize.located_yaml import MappingProblem
from docmill.materialize.rules import Reference

# Mappings write `a.first name[*]`, where the standard has `$.a["first name"][*]`.
_STEP = re.compile(
    r"\.?(?P<bracket>\[(?:'[^']*'|\"[^\"]*\"|\[[^]]*\]|[^]])*\])|(?P<dots>\.\.?)(?P<name>[^.[]+)"
)


class _Number(float):
    """Compares as a number in filters, and keeps its spelling."""

    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number


def compile_path(reference: Reference) -> JSONPathQuery:
    path = reference.path
    steps = path[1:] if re.match(r"[$@]($|[.[])", path) else f".{path}"
    try:
        return compile("$" + _STEP.sub(_standard_step, steps))
    except JSONPathError as error:
        raise MappingProblem(reference, f"bad JSONPath {path}: {error}.") from error


def _standard_step(step: re.Match[str]) -> str:
    if step["bracket"]:
        return step["bracket"]
    selector = "*" if step["name"] == "*" else json.dumps(step["name"])
    return f"{'..' if step['dots'] == '..' else ''}[{selector}]"


def read_rows(text: str, iterator: Reference, paths: Sequence[str], is_lines: bool) -> list[Row]:
    """An array that a path ends on stands for its items, unless it is itself such an item."""
    decode = json.JSONDecoder(parse_float=_Number).decode
    try:
        roots = list(map(decode, filter(str.strip, text.split("\n") if is_lines else [text])))
    except (ValueError, RecursionError) as error:
        raise UnusableInput(f"it is not JSON: {error}") from error
    find_rows, queries = compile_path(iterator), [compile_path(Reference(path)) for path in paths]
    return [
        tuple(
            tuple(filter(None, map(_text, _values(path, query, row))))
            for path, query in zip(paths, queries, strict=True)
        )
        for root in roots
        for row in _rows(find_rows, root, is_lines)
    ]


def _values(path: str, query: JSONPathQuery, row: Any) -> Iterable[Any]:
    """A key is found as it is written, dots and all."""
    if isinstance(row, dict) and path in row:
        return _items(row[path])
    lists_items = path.endswith(("[*]", ".*"))
    return [
        item
        for node in query.finditer(row)
        for item in _items(node.value, is_item=lists_items and _is_in_array(node))
    ]


def _rows(query: JSONPathQuery, root: Any, is_line: bool) -> Iterator[Any]:
    for node in query.finditer(root):
        yield from _items(node.value, is_item=_is_in_array(node) if node.location else is_line)


def _is_in_array(node: JSONPathNode) -> bool:
    return bool(node.location) and isinstance(node.location[-1], int)


def _items(value: Any, is_item: bool = False) -> list[Any]:
    return value if isinstance(value, list) and not is_item else [value]


def _text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return (value or "").encode("utf-8", "replace").decode()  # JSON allows lone surrogates
    return value.text if isinstance(value, _Number) else json.dumps(value, ensure_ascii=False)
