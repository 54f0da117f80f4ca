"""JSON and JSON Lines, streamed: each record is a document."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import Any, TextIO

from docmill.convert import limits
from docmill.convert.converter import Converter, Output, Rejected
from docmill.convert.formats.json_stream import ITEM, Path, walk
from docmill.convert.formats.prose_file import visible_text
from docmill.convert.resource import Resource
from docmill.document import Document
from docmill.errors import UnusableInput
from docmill.json_fields import json_fields

_SPANS_LINES = re.compile(r"\s*(\[\s*\{|[\[{]\s*\n)")
_VALUES_SURVEYED = 100_000
_LIST_NAMES = {
    "data",
    "docs",
    "documents",
    "entries",
    "features",
    "hits",
    "items",
    "records",
    "results",
    "rows",
    "value",
}


class JsonConverter(Converter):
    parameters = ("encoding", "records")

    def convert(self, resource: Resource) -> Iterator[Output]:
        encoding = self.params.get("encoding", "")
        wanted = self.params.get("records", self.dataset.records)
        with resource.open_text(encoding) as text:
            path = _named_array(text, wanted) if wanted else _likely_records(text)
        if path is None:
            resource.rules.append("whole JSON value")
            resource.read()  # refuses a file that is too large to be one document
        else:
            resource.rules.append(
                f"JSON array: {_dotted(path) or 'top level'}" if path else "JSON lines"
            )
        with resource.open_text(encoding) as text:
            records = (value for _, kind, value in walk(text, path or ()) if kind == "built")
            for number, record in enumerate(records, 1):
                yield _document(record, *(() if path is None else resource.row(number)))


class JsonLinesConverter(JsonConverter):
    def convert(self, resource: Resource) -> Iterator[Output]:
        with resource.open_text(self.params.get("encoding", "")) as text:
            is_plain_json = _SPANS_LINES.match(text.read(1024))
        return super().convert(resource) if is_plain_json else self._convert_lines(resource)

    def _convert_lines(self, resource: Resource) -> Iterator[Output]:
        resource.rules.append("JSON lines")
        decoder = json.JSONDecoder(parse_float=Decimal, parse_constant=lambda _: None)
        row = 0
        with resource.open_text(self.params.get("encoding", "")) as text:
            for number, line in enumerate(
                iter(lambda: text.readline(limits.WHOLE_FILE_BYTES), ""), 1
            ):
                if len(line) == limits.WHOLE_FILE_BYTES:
                    raise limits.too_large(limits.WHOLE_FILE_BYTES, f" in line {number} alone")
                if line.isspace():
                    continue
                row += 1
                try:
                    yield _document(decoder.decode(line), *resource.row(row))
                except (ValueError, RecursionError, UnusableInput) as error:
                    cause = (
                        f"{error.msg}, column {error.colno}"
                        if isinstance(error, json.JSONDecodeError)
                        else error
                    )
                    yield Rejected(
                        resource.row(row)[0], f"line {number} is not usable JSON: {cause}"
                    )


def _dotted(path: Path) -> str:
    return ".".join(key for key in path if key is not ITEM)


def _named_array(text: TextIO, wanted: str) -> Path:
    """The items of the first array whose path is, or ends in, the given name."""
    for path, kind, _ in walk(text):
        if kind == "start_array" and f".{_dotted(path)}".endswith(f".{wanted}"):
            return (*path, ITEM)
    raise UnusableInput(f"it has no array '{wanted}', which the setting 'records' asks for")


def _likely_records(text: TextIO) -> Path | None:
    """The path of the records, or None if the whole value is one."""
    weights: Counter[Path] = Counter()
    total, has_id = 0, False
    for index, (path, kind, value) in enumerate(islice(walk(text), _VALUES_SURVEYED)):
        if not path and (index or kind == "start_array"):
            return () if index else (ITEM,)
        has_id |= len(path) == 1 and _dotted(path).lower() == "id"
        if not kind.startswith("start"):
            total += len(str(value))
            item = path.index(ITEM) + 1 if ITEM in path else 0
            if 0 < item < len(path) and path[item] is not ITEM:  # in an array of objects
                weights[path[:item]] += len(str(value))
    for path, weight in weights.most_common(1):
        share = 0.25 if str(path[-2]).lower() in _LIST_NAMES else 0.9
        if weight > share * total and not has_id:
            return path
    return None


def _document(record: Any, url: str = "", group_id: str = "") -> Document:
    if isinstance(record, dict) and "text" not in record:  # an item of a JSON Feed
        html, plain = record.get("content_html"), record.get("content_text")
        if isinstance(plain or html, str):
            record = {
                key: value
                for key, value in record.items()
                if key not in ("content_html", "content_text")
            }
            record["text"] = plain or visible_text(str(html))
    return Document(json_fields(record), url, group_id)
