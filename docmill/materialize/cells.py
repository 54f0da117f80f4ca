"""What a source gives: rows, with the values of each reference."""

type Row = tuple[list[str], ...]


class FailedCell(list[str]):
    """No values, because the reference failed on this row."""

    def __init__(self, reason: str) -> None:
        self.reason = reason
