"""CSV and TSV: a row is a document."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from docmill.convert import limits
from docmill.convert.content_types import TSV
from docmill.convert.converter import Converter
from docmill.convert.formats.table import Table
from docmill.convert.resource import Resource
from docmill.document import Document
from docmill.errors import DocmillError, UnusableInput

_SAMPLE = 200_000  # characters
_NO_SEPARATOR = "\x1f"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.I)


class DelimitedConverter(Converter):
    parameters = ("delimiter", "encoding", "header")

    def configure(self, params: Mapping[str, str]) -> None:
        super().configure(params)
        self._has_header = self.flag("header")
        self._delimiter = params.get("delimiter", "").replace("\\t", "\t")
        if len(self._delimiter) > 1:
            raise DocmillError("the delimiter must be one character.")
        csv.field_size_limit(limits.WHOLE_FILE_BYTES)

    def convert(self, resource: Resource) -> Iterator[Document]:
        with resource.open_text(self.params.get("encoding", "")) as text:
            lines = iter(lambda: text.readline(limits.WHOLE_FILE_BYTES), "")
            sample = text.read(_SAMPLE) + next(lines, "")
            if hint := _EXCEL_HINT.match(sample):
                sample = sample[hint.end() :]
            usual = "\t" if resource.content_type == TSV else ","
            delimiter = self._delimiter or (hint[1] if hint else _find_delimiter(sample, usual))
            rows = _rows(chain(io.StringIO(sample), lines), delimiter, _quoting(sample, delimiter))
            table = Table(rows, self._has_header)
            resource.rules.append(
                "rows under a header" if table.has_header else "rows with no header"
            )
            for number, fields in enumerate(table.records(), 1):
                yield Document(fields, *resource.row(number))


def _rows(lines: Iterator[str], delimiter: str, quoting: Any) -> Iterator[list[str]]:
    # Unless it is strict, the reader lets a stray quote swallow all the rows after it.
    reader = csv.reader(
        lines, delimiter=delimiter, quoting=quoting, strict=True, skipinitialspace=delimiter != " "
    )
    start = 1
    try:
        for row in reader:
            yield row
            start = reader.line_num + 1
    except csv.Error as error:
        raise UnusableInput(
            f"the row at line {start} has a quote that is not closed or not doubled ({error})"
        ) from error


def _find_delimiter(sample: str, usual: str) -> str:
    """The one that cuts the most rows into the same number of cells, and then into the most."""
    scores = {}
    for candidate in dict.fromkeys([usual, ",", ";", "\t", "|"]):
        rows = csv.reader(io.StringIO(sample), delimiter=candidate, skipinitialspace=True)
        widths = [len(row) for row in rows if any(cell.strip() for cell in row)]
        # Titles come before the table, and a header is as wide as its rows.
        table = widths[next((i for i, width in enumerate(widths) if width > 1), len(widths)) :]
        for width, count in Counter(table).most_common(1):
            cut = sum(width > 1 for width in table)
            if 2 * cut > len(table) and (len(table) > 1 or len(widths) == 1 or candidate != ","):
                scores[candidate] = (count * (width > 1), width)
    return max(scores, key=scores.__getitem__, default=_NO_SEPARATOR)


def _quoting(sample: str, delimiter: str) -> Any:
    """Many programs write tab-separated text unquoted, so that a quote is just a character."""
    if delimiter in ("\t", _NO_SEPARATOR):
        try:
            list(csv.reader(io.StringIO(sample), delimiter=delimiter, strict=True))
        except csv.Error as error:
            if "expected after" in str(error) or len(sample) < _SAMPLE:
                return csv.QUOTE_NONE
    return csv.QUOTE_MINIMAL
