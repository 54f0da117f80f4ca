"""Dates as people write them."""

import re
from datetime import date, datetime
from functools import lru_cache

from dateutil import parser

_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?:\d{4})?(?!\d)")
_SHORT_NUMBERS_FIRST = re.compile(r"\s*\d{1,2}([./-])\d{1,2}[./-]")
_LONGEST = 60


@lru_cache(maxsize=10_000)
def iso_date(text: str) -> str | None:
    """YYYY-MM-DD, if the text gives a year, month and day that can be read in only one way."""
    if len(text) > _LONGEST or not _YEAR.search(text):
        return None
    numeric = _SHORT_NUMBERS_FIRST.match(text)
    # With dots the day comes first everywhere; with slashes or dashes it depends on the country.
    orders = [False] if not numeric else [True] if numeric[1] == "." else [False, True]
    try:
        # The parser fills gaps from a default, so two defaults reveal a missing day or month.
        readings: set[date] = {
            parser.parse(text, default=default, dayfirst=day_first, ignoretz=True).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
            for day_first in orders
        }
    except (ValueError, OverflowError):
        return None
    return readings.pop().isoformat() if len(readings) == 1 else None
