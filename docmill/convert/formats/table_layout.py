"""Find the header among the first rows of a table. No row here is empty."""

import re
from collections.abc import Callable
from statistics import median_high

type Row = list[str]
_NUMBER = re.compile(r"[-+($€£]*\d[\d.,:/ T-]*[%)]?|-?\.\d+")
_NEVER_A_NAME = re.compile(r"[^@\s]+@[\w.-]+\.\w+|https?://[^\s#]+|n/a|null", re.I)
_YEAR = r"(19|20)\d\d"
_PERIOD = re.compile(
    rf"{_YEAR}([-/](\d\d?|{_YEAR})|([-/.]\d\d?){{2}})?|(\d\d?[-/]|(\d\d?[-/.]){{2}}){_YEAR}"
    r"|(\d\d?/){2}\d\d"
)
_COMMENT = re.compile(r"#+\s*(?!of )\S+\s+\S")
_USUAL_NAMES = frozenset(
    "address age amount answer author category city code comment company country date description "
    "email id label name notes phone price product quantity question region status tags text "
    "title type url value year".split()
)


def header_index(rows: list[Row]) -> int:
    """Of the header, or else of the first full row of data."""
    wide = [count for count in map(filled, rows) if count > 1]
    if not wide or (len(wide) == 1 and len(rows) > 3):  # one column, perhaps with a stray cell
        return 0
    usual = median_high(wide)
    candidates = (index for index in range(len(rows)) if not _is_remark(rows[index:]))
    above = []
    for index in candidates:
        if filled(rows[index]) >= usual:
            break
        above.append(index)
    else:
        return 0
    widest = max(above, key=lambda own: filled(rows[own]), default=None)
    return widest if widest is not None and _heads(rows[widest], rows[index:], usual) else index


def is_data(rows: list[Row]) -> bool:
    """Whether the first row has values where the next has, other than periods that name columns."""
    first, *below = rows
    values = [(column, cell) for column, cell in enumerate(first) if _is_value(cell)]
    if not below or not values or is_usual_name(first[0]):
        return False
    if all(_PERIOD.fullmatch(cell) for _, cell in values) and any(
        _mostly(_column(below, column), lambda cell: not _PERIOD.fullmatch(cell))
        for column, _ in values
    ):
        return False
    pairs = zip(first, below[0], strict=False)
    return all(_is_value(mine) == _is_value(theirs) for mine, theirs in pairs if mine and theirs)


def is_plainly_header(rows: list[Row]) -> bool:
    """Whether the first row has usual names, or words above numbers."""
    first, *below = rows
    return not _holds_data(rows) and any(
        is_usual_name(cell) or (cell and _mostly(_column(below, column), _is_value))
        for column, cell in enumerate(first)
        if not _is_value(cell)
    )


def lacks_row_names_column(header: Row, rows: list[Row]) -> bool:
    """R writes a name before each row, and no cell for those in the header."""
    names = _column(rows, 0)
    if not rows or len(set(names)) < len(rows) or {len(row) for row in rows} != {len(header) + 1}:
        return False
    if not _column(rows, len(header)):  # the rows merely end in a separator
        return False
    if all(re.fullmatch(rf"\D*{number}", name) for number, name in enumerate(names, 1)):
        counts_rows = re.fullmatch(r"(.*[\W_])?(id|no|nr|number|rank)\.?|#", header[0], re.I)
        return not counts_rows or _mostly(_column(rows, 1), _NUMBER.fullmatch)
    # An unnamed last column would hold notes.
    return not is_usual_name(header[0]) and _mostly(_column(rows, len(header)), _NUMBER.fullmatch)


def filled(row: Row) -> int:
    return len(row) - row.count("")


def is_usual_name(cell: str) -> bool:
    return cell.lower() in _USUAL_NAMES


def _is_remark(rows: list[Row]) -> bool:
    """Whether the first row is a comment, a note or a title, even if it is as wide as the table."""
    first, *below = rows
    if not below:
        return False
    if _COMMENT.match(first[0]):
        return not _holds_data(below) or filled(first) != filled(below[0])
    if first[0].endswith(":") and filled(first) == 2:
        return any(
            is_plainly_header(below[index:])
            for index, row in enumerate(below[:10])
            if not row[0].endswith(":")
        )
    return " " in first[0] and filled(first) <= 2 and not _usual(first) and _usual(below[0]) > 1


def _heads(narrow: Row, rows: list[Row], width: int) -> bool:
    """Whether a row that lacks some cells is the header of the full rows below, or their title."""
    count = filled(narrow)
    # A title starts at the left and has no gaps.
    lacks_one_within = count == width - 1 and any(narrow[len(rows[0]) - 1 :])
    fills_most = 2 * count > width or lacks_one_within
    if _holds_data(rows):
        return fills_most or _usual(narrow) > 0
    if not (fills_most or _usual(narrow) == count):
        return False
    if not lacks_one_within and any(map(_is_value, narrow)):  # as in `Exported,2024-05-01`
        return False
    if _usual(narrow) != _usual(rows[0]):
        return _usual(narrow) > _usual(rows[0]) and (count > 1 or not is_plainly_header(rows))
    return lacks_one_within or not (is_plainly_header(rows) or _differs_in_case(rows))


def _holds_data(rows: list[Row]) -> bool:
    others = any(_is_value(cell) and not _PERIOD.fullmatch(cell) for cell in rows[0])
    return others or is_data(rows)


def _differs_in_case(rows: list[Row]) -> bool:
    """Whether most cells of the first row are written unlike anything in their column."""

    def case(cell: str) -> tuple[bool, bool]:
        return cell[0].islower(), cell.isupper()

    first, *below = rows
    unlike = [
        case(cell) not in map(case, cells)
        for column, cell in enumerate(first)
        if cell and (cells := _column(below, column))
    ]
    return 2 * sum(unlike) > len(unlike)


def _usual(row: Row) -> int:
    return sum(map(is_usual_name, row))


def _is_value(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell) or _NEVER_A_NAME.fullmatch(cell))


def _column(rows: list[Row], column: int) -> list[str]:
    return [row[column] for row in rows if column < len(row) and row[column]]


def _mostly(cells: list[str], test: Callable[[str], object]) -> bool:
    return 2 * sum(bool(test(cell)) for cell in cells) > len(cells)
