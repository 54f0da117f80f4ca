"""Work once on a value that many rows have."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count, product


def numbering[Key]() -> dict[Key, int]:
    """Gives each key that is looked up a number, from 0 in the order of their arrival."""
    return defaultdict(count().__next__)


def once_each(
    columns: Iterable[Iterable[Sequence[str]]],
    fill: Callable[[list[tuple[str, ...]]], Iterable[str]],
) -> list[Sequence[str]]:
    """Fill in every way to choose a value from each column: once, however many rows have it."""
    rows: dict[tuple[tuple[str, ...], ...], int] = numbering()
    choices: dict[tuple[str, ...], int] = numbering()
    cells = zip(*(map(tuple, column) for column in columns), strict=True)
    places = list(map(rows.__getitem__, cells))
    chosen = [tuple(map(choices.__getitem__, product(*row))) for row in rows]
    filled = list(fill(list(choices)))
    of_row = [tuple(map(filled.__getitem__, own)) for own in chosen]
    return list(map(of_row.__getitem__, places))
