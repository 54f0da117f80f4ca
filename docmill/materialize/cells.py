"""What a source gives: rows, with the values of each reference."""

from typing import Self

type Cell = tuple[str, ...]
type Row = tuple[Cell, ...]


class FailedCell(tuple[str, ...]):
    """No values, because the reference failed on this row."""

    reason: str

    def __new__(cls, reason: str) -> Self:
        cell = super().__new__(cls)
        cell.reason = reason
        return cell
