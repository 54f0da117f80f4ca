"""The rows of a CSV source. Cells keep their spaces and line ends, as RML says."""

import csv
import io
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from docmill.errors import UnusableInput, suggestion
from docmill.materialize.cells import Row

_ROWS_ABOVE_HEADER = 50


def read_rows(
    text: str, columns: Sequence[str], delimiter: str
) -> tuple[list[Row], dict[int, str]]:
    """The rows, and by row number the cells that stand beyond the header.

    The separator and the header are those that give the most of the mapping's columns.
    """
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    wanted = set(map(_plain, columns))
    quoting = {separator: _quoting(text, separator) for separator in delimiter or ",;\t|"}
    candidates = [
        (len(wanted & set(map(_plain, row))), -number, len(row), separator, row)
        for separator, style in quoting.items()
        for number, row in enumerate(
            islice(_rows(text, separator, quoting=style), _ROWS_ABOVE_HEADER)
        )
    ]
    if not candidates:
        raise UnusableInput("it is empty")
    _, above, width, separator, header = max(candidates, key=lambda candidate: candidate[:3])
    places = [_place(column, header) for column in columns]
    is_spaced = width > 1 and all(name.startswith(" ") for name in header[1:])
    table = _rows(
        text, separator, strict=True, quoting=quoting[separator], skipinitialspace=is_spaced
    )
    rows: list[Row] = []
    surplus = {}
    for row in islice(table, 1 - above, None):
        rows.append(tuple((row[i],) if i < len(row) and row[i] else () for i in places))
        if any(map(str.strip, row[width:])):
            surplus[len(rows)] = separator.join(row[width:])
    return rows, surplus


def _rows(text: str, delimiter: str, **options: Any) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, **options)
    try:
        yield from filter(any, reader)
    except csv.Error as error:
        raise UnusableInput(
            f"a quote is not closed or not doubled, by line {reader.line_num}"
        ) from error


def _quoting(text: str, delimiter: str) -> Any:
    """Many programs write tab-separated text unquoted, so that a quote is just a character."""
    if delimiter != "\t" or "\t" not in text or '"' not in text:
        return csv.QUOTE_MINIMAL
    widths: Counter[int] = Counter()
    fewest_tabs = [0]  # in any line of each row that has several
    try:
        for row in _rows(text, "\t", strict=True):
            widths[len(row)] += 1
            if len(lines := "\t".join(row).splitlines()) > 1:
                fewest_tabs.append(min((own.count("\t") for own in lines if own), default=0))
    except UnusableInput:
        return csv.QUOTE_NONE
    # Two stray quotes look like one long cell, but each of its lines is a whole row.
    has_swallowed = any(1 < width <= max(fewest_tabs) + 1 for width, _ in widths.most_common(1))
    return csv.QUOTE_NONE if has_swallowed else csv.QUOTE_MINIMAL


def _place(column: str, header: list[str]) -> int:
    exact = (index for index, name in enumerate(header) if name == column)
    alike = (index for index, name in enumerate(header) if _plain(name) == _plain(column))
    if (place := next(chain(exact, alike), None)) is None:
        raise UnusableInput(f"it has no column '{column}'. {suggestion(column, header)}")
    return place


def _plain(name: str) -> str:
    return " ".join(name.split()).casefold()
