"""JSON and JSON Lines, streamed: each record is a document."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from docmill.convert import limits
from docmill.convert.converter import Output, Rejected
from docmill.convert.formats.decoding import DecodingConverter
from docmill.convert.formats.json_layout import survey
from docmill.convert.formats.json_stream import ITEM, Path, dotted, walk
from docmill.convert.formats.prose_file import visible_text
from docmill.convert.resource import Resource
from docmill.document import Document, Field
from docmill.errors import UnusableInput
from docmill.json_fields import json_fields

_SPANS_LINES = re.compile(r"\s*(\[\s*\{|[\[{]\s*\n)")
_NAMES_LISTED = 5


class JsonConverter(DecodingConverter):
    parameters = ("encoding", "records")

    def convert(self, resource: Resource) -> Iterator[Output]:
        wanted = self.params.get("records", self.dataset.records)
        return self._named(resource, wanted) if wanted else self._likely(resource)

    def _named(self, resource: Resource, wanted: str) -> Iterator[Document]:
        """The items of every array whose path is, or ends in, the given name."""

        def is_named(path: Path) -> bool:
            return f".{dotted(path)}".endswith(f".{wanted}")

        resource.rules.append(f"JSON array: {wanted}")
        number, has_array = 0, False
        with resource.open_text(self.encoding) as text:
            for path, kind, value in walk(text, lambda own: own[-1:] == (ITEM,) and is_named(own)):
                has_array |= kind == "start_array" and is_named(path)
                if kind == "built":
                    number += 1
                    yield _document(value, *resource.row(number))
        if not has_array:
            raise UnusableInput(f"it has no array '{wanted}', which the setting 'records' asks for")

    def _likely(self, resource: Resource) -> Iterator[Document]:
        with resource.open_text(self.encoding) as text:
            paths, left_out = survey(text)
        if not paths:
            resource.rules.append("whole JSON value")
            resource.read()  # refuses a file that is too large to be one document
        elif paths == [()]:
            resource.rules.append("JSON lines")
        else:
            resource.rules.append(f"JSON array: {_listed(list(map(dotted, paths))) or 'top level'}")
        if left_out:
            resource.rules.append(f"left out: {_listed(left_out)}")
        with resource.open_text(self.encoding) as text:
            values = walk(text, set(paths or [()]).__contains__)
            records = ((path, value) for path, kind, value in values if kind == "built")
            for number, (path, record) in enumerate(records, 1):
                document = _document(record, *(resource.row(number) if paths else ()))
                if len(paths) > 1:
                    document.fields.insert(0, Field("array", dotted(path)))
                yield document


class JsonLinesConverter(JsonConverter):
    def convert(self, resource: Resource) -> Iterator[Output]:
        with resource.open_text(self.encoding) as text:
            is_plain_json = _SPANS_LINES.match(text.read(1024))
        return super().convert(resource) if is_plain_json else self._convert_lines(resource)

    def _convert_lines(self, resource: Resource) -> Iterator[Output]:
        resource.rules.append("JSON lines")
        decoder = json.JSONDecoder(parse_float=Decimal, parse_constant=lambda _: None)
        row = 0
        with resource.open_text(self.encoding) as text:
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


def _listed(names: list[str]) -> str:
    return ", ".join(names[:_NAMES_LISTED]) + (" and more" if len(names) > _NAMES_LISTED else "")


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
