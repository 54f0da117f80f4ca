"""Dates as people write them."""

import re
from datetime import date
from functools import cache, lru_cache

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?", r"(?P<year>[12]\d{3})"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ?)?"
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?"
_ZONE = r"(?: ?[a-z]{1,4})?(?: ?[+-]\d\d(?::?\d\d)?)?"
_TIME = rf"(?:(?:t|,? (?:at )?)(?:{_CLOCK}|\d{{6}})(?: ?[ap]\.?m\.?)?{_ZONE}|z|[+-]\d\d:\d\d)?"
_FORMS = [
    rf"{_WEEKDAY}(?:{_CLOCK},? )?{form}{_TIME}"
    for form in (
        rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
        rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}",  # with dots, always day first
        rf"(?P<day>\d\d?)[-/](?P<month>\d\d?)[-/]{_YEAR}",
        rf"(?P<month>\d\d?)[-/](?P<day>\d\d?)[-/]{_YEAR}",
        rf"{_DAY}[ /-](?:of )?{_MONTH},?[ /-]{_YEAR}",
        rf"{_MONTH} {_DAY},? (?:{_CLOCK} (?:[a-z]+ )?)?{_YEAR}",
        rf"{_YEAR}[ -]{_MONTH}[ -]{_DAY}",
    )
]
_LONGEST = 80


def month_number(name: str) -> int | None:
    """Of a month's number, or its English name in full or short."""
    if name.isdecimal():
        return int(name)
    return _MONTHS.index(name[:3].lower()) + 1 if name[:3].lower() in _MONTHS else None


@cache
def _compiled_forms() -> list[re.Pattern[str]]:
    """Not on import, since most jobs read no dates."""
    return list(map(re.compile, _FORMS))


@lru_cache(maxsize=10_000)
def _iso_date(text: str) -> str | None:
    readings = set()
    for found in filter(None, (form.fullmatch(text) for form in _compiled_forms())):
        try:
            readings.add(
                date(int(found["year"]), month_number(found["month"]) or 0, int(found["day"]))
            )
        except ValueError:
            continue
    return readings.pop().isoformat() if len(readings) == 1 else None


def iso_date(text: str) -> str | None:
    """YYYY-MM-DD, if the text gives a year, month and day that can be read in only one way."""
    return _iso_date(" ".join(text.lower().split())) if len(text) <= _LONGEST else None
