"""The built-in functions that morph-kgc lacks, or for which it gives wrong values."""

import html
import json
import math
import re
from calendar import monthrange
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from decimal import Decimal, InvalidOperation
from itertools import accumulate, groupby, pairwise
from typing import Any
from unicodedata import category
from urllib.parse import quote, unquote

from docmill.materialize.prefixes import IDLAB, PREDEFINED
from docmill.materialize.user_functions import Declared

CORRECTED: Declared = {}

_MONTHS = {"year": 12, "month": 1}
_DURATIONS = {
    name: timedelta(**{f"{name}s": 1})
    for name in ("week", "day", "hour", "minute", "second", "millisecond")
}
_SHORT_UNITS = {
    **{name[0]: name for name in ("week", "day", "hour", "minute", "second")},
    "min": "minute",
    "sec": "second",
    "ms": "millisecond",
    "S": "millisecond",
    "n": "nano",
}
_DATE_FIELDS = dict(
    pair.split("=")
    for pair in "yyyy=%Y yy=%y MMMM=%B MMM=%b MM=%m M=%m dd=%d d=%d EEEE=%A EEE=%a HH=%H H=%H "
    "hh=%I h=%I mm=%M ss=%S SSS=%f a=%p Z=%z XXX=%z X=%z %=%%".split()
)
_DATE_PIECE = re.compile("'([^']*)'|" + "|".join(_DATE_FIELDS))


def _declare[F: Callable[..., Any]](
    namespaces: tuple[str, ...], name: str, *parameters: str
) -> Callable[[F], F]:
    """The parameters are named in the order of the Python function's."""

    def declare(function: F) -> F:
        by_python_name = dict(zip(function.__code__.co_varnames, parameters, strict=False))
        CORRECTED.update({namespace + name: (function, by_python_name) for namespace in namespaces})
        return function

    return declare


def _grel[F: Callable[..., Any]](name: str, *parameters: str) -> Callable[[F], F]:
    return _declare((PREDEFINED["grel"],), name, *parameters)


@_declare(IDLAB, "trueCondition", "strBoolean", "str")
@_grel("controls_if", "bool_b", "any_true", "any_false")
def _choose(condition: str | None, if_true: Any, if_false: Any = None) -> Any:
    verdict = (condition or "false").lower()
    if verdict not in ("true", "false", "1", "0"):
        raise ValueError("the condition is neither true nor false")
    return if_true if verdict in ("true", "1") else if_false


@_declare(IDLAB, "concat", "str", "otherStr", "delimiter")
def _concat(first: str, second: str, delimiter: str = "") -> str:
    return first + delimiter + second


@_declare(IDLAB, "toUpperCaseURL", "str")
def _upper_case_url(url: str) -> str:
    scheme, rest = re.findall(r"(?is)(https?://)?(.*)", url)[0]
    return f"{scheme.lower() or 'http://'}{quote(rest.upper(), safe='')}"


@_grel("array_join", "p_array_a", "p_string_sep")
def _join(items: list[str], separator: str = "") -> str:
    return separator.join(items)


@_grel("array_slice", "p_array_a", "param_int_i_from", "param_int_i_opt_to")
def _slice(items: list[str], start: str, end: str = "") -> list[str]:
    return items[int(start) : int(end) if end else None]


@_grel("array_sum", "p_array_a")
def _sum(items: list[str]) -> str:
    return format(sum(map(_number, items), Decimal()), "f")


@_grel("string_toNumber", "p_any_e")
def _number(text: str) -> Decimal:
    try:
        number = Decimal(text)
    except InvalidOperation:
        number = Decimal("NaN")
    if not number.is_finite() or math.isinf(number) or number.adjusted() < -400:
        raise ValueError(f"'{text}' is not a number")
    return number


@_grel("math_round", "p_dec_n")
def _round(text: str) -> int:
    """Halves go up. As in morph-kgc, a comma is the decimal mark unless there is a point too."""
    return math.floor(_number(text.replace(",", "" if "." in text else ".")) + Decimal("0.5"))


@_grel("string_match", "valueParameter", "p_string_regex")
def _match(text: str, pattern: str) -> list[str | None]:
    matches = re.finditer(re.sub(r"(?s)^/(.*)/$", r"\1", pattern), text)
    return [group for found in matches for group in found.groups() or [found[0]]]


@_grel("string_replaceChars", "valueParameter", "p_string_find", "p_string_replace")
def _replace_characters(text: str, old: str, new: str) -> str:
    return text.translate({ord(own): new[old.index(own) :][:1] for own in old})


@_grel("string_diff", "valueParameter", "valueParameter2")
def _from_first_difference(first: str, second: str) -> str:
    differing = (i for i, own in enumerate(second) if first[i : i + 1] != own)
    return second[next(differing, len(second)) :]


@_grel("string_toTitlecase", "valueParameter")
def _title_case(text: str) -> str:
    return re.sub(r"\S+", lambda word: word[0].capitalize(), text)


@_grel("string_splitByCharType", "valueParameter")
def _split_by_character_type(text: str) -> list[str]:
    return ["".join(run) for _, run in groupby(text, category)]


@_grel("string_splitByLengths", "valueParameter", "p_int_i", "p_int_i2", "p_rep_i")
def _split_by_lengths(text: str, first: str, second: str = "", more: Any = ()) -> list[str]:
    ends = accumulate(map(int, filter(None, [first, second, *more])), initial=0)
    return [text[start:end] for start, end in pairwise(ends)]


@_grel("string_partition", "valueParameter", "p_fragment", "p_bool_opt_b")
def _partition(text: str, fragment: str, omits_fragment: str = "") -> tuple[str, ...]:
    return text.partition(fragment)[:: _choose(omits_fragment, 2, 1)]


@_grel("string_rpartition", "valueParameter", "p_fragment", "p_bool_opt_b")
def _partition_at_last(text: str, fragment: str, omits_fragment: str = "") -> tuple[str, ...]:
    pieces = text.rpartition(fragment) if fragment in text else (text, "", "")
    return pieces[:: _choose(omits_fragment, 2, 1)]


@_grel("string_unescape", "valueParameter", "modeParameter")
def _unescape(text: str, mode: str) -> str:
    if mode == "javascript":
        escapes = r"(?:\\u[0-9A-Fa-f]{4})+|\\[bfnrt]|\\(.)"
        return re.sub(escapes, lambda found: found[1] or json.loads(f'"{found[0]}"'), text)
    if mode not in ("html", "xml", "url"):
        raise ValueError(f"there is no mode '{mode}'")
    return unquote(text) if mode == "url" else html.unescape(text)


@_grel("date_toDate", "valueParameter", "p_string_pattern")
def _to_date(text: str, pattern: str) -> datetime:
    codes = _DATE_PIECE.sub(lambda piece: _DATE_FIELDS.get(piece[0], piece[1]), pattern)
    return datetime.strptime(text, codes)


@_grel("date_inc", "p_date_d", "p_dec_n", "p_string_unit")
def _add_to_date(date: str, amount: str, unit: str) -> datetime:
    start, unit = datetime.fromisoformat(date), _unit(unit)
    if unit in _MONTHS:
        return _add_months(start, int(amount) * _MONTHS[unit])
    if unit == "nano":
        return start + timedelta(microseconds=int(amount) // 1000)
    return start + int(amount) * _DURATIONS[unit]


@_grel("date_diff", "p_datetime_d", "p_datetime_d2", "p_string_timeunit")
def _date_difference(first: str, second: str, unit: str) -> int:
    """The whole units by which the first is later."""
    (early, late), unit = sorted(map(_instant, (first, second))), _unit(unit)
    if unit in _MONTHS:
        months = 12 * (late.year - early.year) + late.month - early.month
        count = (months - (_add_months(early, months) > late)) // _MONTHS[unit]
    elif unit == "nano":
        count = (late - early) // timedelta(microseconds=1) * 1000
    else:
        count = (late - early) // _DURATIONS[unit]
    return count if _instant(first) == late else -count


@_grel("date_datePart", "p_date_d", "p_string_unit")
def _date_part(date: str, unit: str) -> Any:
    moment = datetime.fromisoformat(date)
    others = {
        "time": (_instant(date) - datetime.fromtimestamp(0, UTC)) // _DURATIONS["millisecond"],
        "weekday": moment.strftime("%A"),
        "week": (moment.day - 1) // 7 + 1,
        "millisecond": moment.microsecond // 1000,
        "nano": moment.microsecond * 1000,
    }
    unit = unit if unit in others else _unit(unit)
    return others[unit] if unit in others else getattr(moment, unit)


def _unit(written: str) -> str:
    unit = _SHORT_UNITS.get(written) or written.removesuffix("s")
    if unit not in (*_MONTHS, *_DURATIONS, "nano"):
        raise ValueError(f"there is no unit '{written}'")
    return unit


def _instant(date: str) -> datetime:
    moment = datetime.fromisoformat(date)
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _add_months(start: datetime, count: int) -> datetime:
    year, month = divmod(12 * start.year + start.month - 1 + count, 12)
    return start.replace(year, month + 1, min(start.day, monthrange(year, month + 1)[1]))
