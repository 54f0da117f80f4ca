"""The rows of a CSV source. Cells keep their spaces, as RML says."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from docmill.errors import UnusableInput, suggestion
from docmill.materialize.xpath import Row

_ROWS_ABOVE_HEADER = 50


def read_rows(text: str, columns: Sequence[str], delimiter: str) -> list[Row]:
    """The separator and the header are those that give the most of the mapping's columns."""
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    wanted = set(map(_plain, columns))
    candidates = [
        (len(wanted & set(map(_plain, row))), -number, len(row), separator, row)
        for separator in delimiter or ",;\t|"
        for number, row in enumerate(islice(_rows(text, separator), _ROWS_ABOVE_HEADER))
    ]
    if not candidates:
        raise UnusableInput("it is empty")
    _, above, _, separator, header = max(candidates, key=lambda candidate: candidate[:3])
    places = [_place(column, header) for column in columns]
    is_spaced = len(header) > 1 and all(name.startswith(" ") for name in header[1:])
    rows = _rows(text, separator, strict=separator != "\t", skipinitialspace=is_spaced)
    rows = islice(rows, 1 - above, None)
    return [tuple([row[i]] if i < len(row) and row[i] else [] for i in places) for row in rows]


def _rows(text: str, delimiter: str, **options: Any) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, **options)
    try:
        yield from filter(any, reader)
    except csv.Error as error:
        raise UnusableInput(
            f"a quote is not closed or not doubled, by line {reader.line_num}"
        ) from error


def _place(column: str, header: list[str]) -> int:
    exact = (index for index, name in enumerate(header) if name == column)
    alike = (index for index, name in enumerate(header) if _plain(name) == _plain(column))
    if (place := next(chain(exact, alike), None)) is None:
        raise UnusableInput(f"it has no column '{column}'. {suggestion(column, header)}")
    return place


def _plain(name: str) -> str:
    return " ".join(name.split()).casefold()
