"""From a table's rows, as people lay them out, to records."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, zip_longest

from docmill.convert.formats import table_layout
from docmill.document import Field
from docmill.errors import DocmillError, UnusableInput

ROWS_SAMPLED = 100
Header = bool | int | None  # whether there is one, or its row counted from 1


def header_parameter(params: Mapping[str, str]) -> Header:
    value = params.get("header", "").lower()
    if value.isdecimal() and int(value):
        return int(value)
    if value not in ("", "true", "false"):
        raise DocmillError(
            f"the parameter 'header' must be true or false, or a row's number, not '{value}'."
        )
    return value == "true" if value else None


class Table:
    """Skips empty rows, titles above the header and repeats of the header."""

    def __init__(
        self, rows: Iterable[Sequence[str]], header: Header, may_name_rows: bool = False
    ) -> None:
        is_placed = not isinstance(header, bool | None)
        rows = islice(rows, header - 1 if header else 0, None)
        stripped = ([cell.strip() for cell in row] for row in rows)
        self._rest = (row for row in stripped if any(row))
        sample = list(islice(self._rest, ROWS_SAMPLED))
        self.is_empty = not sample
        self.rules = ["rows with no header"]
        self._header, self._names, self._sample = list[str](), list[str](), sample
        if not sample or header is False:
            return
        index = 0 if is_placed else table_layout.header_index(sample)
        if not header and table_layout.is_data(sample[index:]):
            return
        self._header, *self._sample = sample[index:]
        self._names = [" ".join(cell.split()) for cell in self._header]
        self.rules = ["rows under a header"]
        if index:
            self.rules.append(f"lines skipped above the header: {index}")
        if may_name_rows and table_layout.lacks_row_names_column(self._header, self._sample):
            self._names.insert(0, "")
            self.rules.append("row names in column 1")
        elif any(
            cell and not name
            for row in self._sample
            for name, cell in zip_longest(self._names, row)
        ):
            self.rules.append("columns that the header does not name")

    def records(self) -> Iterator[list[Field]]:
        if not self._sample:
            raise UnusableInput("it has a header and no rows" if self._header else "it has no rows")
        for row in chain(self._sample, self._rest):
            if row != self._header or table_layout.filled(row) == 1:
                cells = enumerate(zip_longest(self._names, row), 1)
                yield [
                    Field(name or f"column {number}", cell)
                    for number, (name, cell) in cells
                    if cell
                ]
