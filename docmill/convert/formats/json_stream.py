"""Walk through JSON of any size, building only the values that are wanted."""

from collections.abc import Callable, Iterator
from typing import Any, TextIO

import ijson

from docmill.errors import UnusableInput
from docmill.json_fields import check_depth

ITEM = None  # in a path, stands for any item of an array
type Path = tuple[str | None, ...]
type Events = Iterator[tuple[str, Any]]


def dotted(path: Path) -> str:
    return ".".join(key for key in path if key is not ITEM)


def walk(
    text: TextIO, builds: Callable[[Path], bool] | None = None
) -> Iterator[tuple[Path, str, Any]]:
    """The path, kind and value of each scalar and of the start of each object and array.

    ijson can track paths too, but takes quadratic time and memory over deep nesting.
    """
    events = iter(ijson.basic_parse(_Encoded(text), multiple_values=True))
    path: list[str | None] = []
    try:
        for kind, value in events:
            if kind == "map_key":
                path[-1] = value
            elif kind in ("end_map", "end_array"):
                path.pop()
            elif builds and builds(here := tuple(path)):
                yield here, "built", _build(kind, value, events, len(path))
            else:
                yield tuple(path), kind, value
                if kind in ("start_map", "start_array"):
                    check_depth(len(path))
                    path.append(ITEM)
    except ijson.JSONError as error:
        message = error.args[0]
        lines = message.decode(errors="replace") if isinstance(message, bytes) else str(message)
        cause, *context = (line.strip() for line in lines.splitlines())
        near = f", near: {context[0]}" if context and context[0] else ""
        raise UnusableInput(f"it is not valid JSON: {cause.rstrip('.')}{near}") from error


def _build(kind: str, value: Any, events: Events, depth: int) -> Any:
    if kind == "start_map":
        check_depth(depth)
        members = {}
        while (key := next(events))[0] != "end_map":
            members[key[1]] = _build(*next(events), events, depth + 1)
        return members
    if kind == "start_array":
        check_depth(depth)
        items = []
        while (item := next(events))[0] != "end_array":
            items.append(_build(*item, events, depth + 1))
        return items
    return value


class _Encoded:
    """ijson reads only UTF-8."""

    def __init__(self, text: TextIO) -> None:
        self._text = text

    def read(self, size: int) -> bytes:
        return self._text.read(size).encode()
