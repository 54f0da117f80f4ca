"""CSV and TSV: a row is a document."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import Any

from docmill.convert import limits
from docmill.convert.content_types import TSV
from docmill.convert.formats import table_layout
from docmill.convert.formats.decoding import DecodingConverter
from docmill.convert.formats.table import ROWS_SAMPLED, Table, header_parameter
from docmill.convert.resource import Resource
from docmill.document import Document
from docmill.errors import DocmillError, UnusableInput

_SAMPLE = 200_000  # characters
_NO_SEPARATOR = "\x1f"
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.I)


class DelimitedConverter(DecodingConverter):
    parameters = ("delimiter", "encoding", "header")

    def configure(self, params: Mapping[str, str]) -> None:
        super().configure(params)
        self._header = header_parameter(params)
        self._delimiter = params.get("delimiter", "").replace("\\t", "\t")
        if len(self._delimiter) > 1:
            raise DocmillError("the delimiter must be one character.")
        csv.field_size_limit(limits.WHOLE_FILE_BYTES)

    def convert(self, resource: Resource) -> Iterator[Document]:
        with resource.open_text(self.encoding) as text:
            lines = iter(lambda: text.readline(limits.WHOLE_FILE_BYTES), "")
            sample = text.read(_SAMPLE) + next(lines, "")
            if hint := _EXCEL_HINT.match(sample):
                sample = sample[hint.end() :]
            usual = "\t" if resource.content_type == TSV else ","
            delimiter = self._delimiter or (hint[1] if hint else _find_delimiter(sample, usual))
            rows = _rows(chain(io.StringIO(sample), lines), delimiter, _quoting(sample, delimiter))
            table = Table(rows, self._header, may_name_rows=True)
            resource.rules += table.rules
            if delimiter == _NO_SEPARATOR:
                resource.rules.append("one column")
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
            is_even = 2 * cut > len(table) and (
                len(table) > 1 or len(widths) == 1 or candidate != ","
            )
            if is_even and not _is_punctuation(candidate, sample):
                scores[candidate] = (count * (width > 1), width)
    return max(scores, key=scores.__getitem__, default=_NO_SEPARATOR)


def _is_punctuation(mark: str, sample: str) -> bool:
    """Whether a mark that the first line lacks is only part of the values in a single column."""
    cut = csv.reader(io.StringIO(sample), delimiter=mark)
    rows = list(islice((row for row in cut if any(map(str.strip, row))), ROWS_SAMPLED))
    wide = [row for row in rows if len(row) > 1]
    if mark == "\t" or len(rows[0]) > 1 or not wide:
        return False
    stripped = [[cell.strip() for cell in row] for row in wide]
    if table_layout.is_usual_name(rows[0][0].strip()):
        return not any(map(table_layout.is_usual_name, stripped[0]))
    is_prose = all(cell.startswith(" ") for row in wide for cell in row[1:])
    is_decimal = all(_DECIMAL_COMMA.fullmatch(mark.join(row)) for row in wide)
    return is_decimal or (is_prose and not table_layout.is_plainly_header(stripped))


def _quoting(sample: str, delimiter: str) -> Any:
    """Many programs write tab-separated text unquoted, so that a quote is just a character."""
    if delimiter in ("\t", _NO_SEPARATOR):
        try:
            list(csv.reader(io.StringIO(sample), delimiter=delimiter, strict=True))
        except csv.Error as error:
            if "expected after" in str(error) or len(sample) < _SAMPLE:
                return csv.QUOTE_NONE
    return csv.QUOTE_MINIMAL
