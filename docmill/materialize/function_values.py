"""What passes into and out of a function: text, lists of it, and None for a missing value."""

from collections.abc import Iterable, Mapping, Set
from datetime import date, time
from decimal import Decimal
from typing import Any

type Result = str | list[Result] | None


def as_result(returned: Any) -> Result:
    """Whatever a function returned. A generator is run to its end."""
    if returned is None or (type(returned) is str and returned.isascii()):
        return returned
    if isinstance(returned, bytes):
        return returned.decode("utf-8", "replace")
    if isinstance(returned, bool):
        return str(returned).lower()
    if isinstance(returned, date | time):
        return returned.isoformat()
    if isinstance(returned, Decimal):
        return format(returned, "f")
    if isinstance(returned, Iterable) and not isinstance(returned, str | Mapping):
        items = list(map(as_result, returned))
        return sorted(items, key=str) if isinstance(returned, Set) else items  # same in each run
    return str(returned).encode("utf-8", "replace").decode()  # without lone surrogates


def flattened(results: Iterable[Result]) -> list[str | None]:
    return [
        item
        for result in results
        for item in (flattened(result) if isinstance(result, list) else [result])
    ]


def as_texts(results: Iterable[Result], keeps_empty_items: bool = False) -> list[str]:
    """A list gives one value for each item; None and the empty string give none."""
    return [
        item
        for result in results
        for item in flattened([result])
        if item or (keeps_empty_items and item == "" and isinstance(result, list))
    ]
