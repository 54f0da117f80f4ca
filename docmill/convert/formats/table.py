"""From a table's rows, as people lay them out, to records."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from statistics import median_high

from docmill.document import Field
from docmill.errors import UnusableInput

Row = list[str]
_ROWS_SAMPLED = 100
_NUMBER = re.compile(r"[-+($€£]*\d[\d.,:/ T-]*[%)]?|-?\.\d+")
_YEAR = re.compile(r"(19|20)\d\d")


class Table:
    """Skips empty rows, titles above the header and repeats of the header."""

    def __init__(self, rows: Iterable[Sequence[str]], has_header: bool | None) -> None:
        stripped = ([cell.strip() for cell in row] for row in rows)
        self._rest = (row for row in stripped if any(row))
        sample = list(islice(self._rest, _ROWS_SAMPLED))
        self.is_empty = not sample
        if sample and has_header is not False:
            sample = sample[_first_row_of_table(sample) :]
        self.has_header = bool(sample) and (
            not _is_data(sample) if has_header is None else has_header
        )
        self._header = sample.pop(0) if self.has_header else []
        self._sample = sample

    def records(self) -> Iterator[list[Field]]:
        if not self._sample:
            raise UnusableInput("it has a header and no rows" if self._header else "it has no rows")
        names = [" ".join(cell.split()) for cell in self._header]
        for row in chain(self._sample, self._rest):
            if row != self._header or _filled(row) == 1:
                cells = enumerate(zip_longest(names, row), 1)
                yield [
                    Field(name or f"column {number}", cell)
                    for number, (name, cell) in cells
                    if cell
                ]


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _numbers(row: Row) -> list[bool]:
    return [bool(_NUMBER.fullmatch(cell)) for cell in row]


def _first_row_of_table(sample: list[Row]) -> int:
    """Rows above the first full one are titles if they are far narrower, or if it is a header."""
    wide = [filled for filled in map(_filled, sample) if filled > 1]
    if not wide:
        return 0
    usual = median_high(wide)
    full = next(index for index, row in enumerate(sample) if _filled(row) >= usual)
    if len(wide) == 1 and len(sample) > 3 and full:
        return 0  # one column, with a stray cell beside it
    if not any(_numbers(sample[full])) and (
        any(map(any, map(_numbers, sample[full + 1 :]))) or _has_notes(sample[:full])
    ):
        return full
    for index, row in enumerate(sample[:full]):
        lacks_only_a_corner = not row[0] and _filled(row) == usual - 1 == len(row) - 1
        if 2 * _filled(row) > usual or lacks_only_a_corner:
            return index
    return full


def _has_notes(rows: list[Row]) -> bool:
    """Lines such as `Exported:,2024-05-01`."""
    return bool(rows) and (any(_numbers(rows[-1])) or rows[-1][0].endswith(":"))


def _is_data(sample: list[Row]) -> bool:
    """Whether the first row has numbers where the next has, other than years that name columns."""
    first, kinds = sample[0], _numbers(sample[0])
    numbers = [cell for cell, is_number in zip(first, kinds, strict=True) if is_number]
    if len(sample) < 2 or not numbers or (len(numbers) > 1 and all(map(_YEAR.fullmatch, numbers))):
        return False
    pairs = zip(first, sample[1], kinds, _numbers(sample[1]), strict=False)
    return all(mine == theirs for cell, below, mine, theirs in pairs if cell and below)
