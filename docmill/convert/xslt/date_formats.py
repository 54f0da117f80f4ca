"""ama:formatDate(), ama:parseDate() and date:format-date(). Without a zone, times are UTC."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache

from docmill.convert.xslt.engine import StylesheetFailed
from docmill.dates import iso_date

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_HOURS_EAST = {
    -11: "SST", -10: "HAST HST", -9: "AKST HADT", -8: "AKDT PST", -7: "MST PDT", -6: "CST MDT",
    -5: "CDT EST", -4: "AST CLT EDT", -3.5: "NST", -3: "ADT ART BRT CLST", -2.5: "NDT", -2: "BRST",
    0: "GMT UT UTC WET Z", 1: "BST CET MET MEZ WAT WEST", 2: "CAT CEST EET MEST MESZ SAST",
    3: "EAT EEST MSK", 4: "GST MSD", 5.5: "IST", 8: "SGT", 9: "JST KST", 12: "NZST", 13: "NZDT",
}  # fmt: skip
_ZONES = {
    name: timezone(timedelta(hours=h)) for h, names in _HOURS_EAST.items() for name in names.split()
}
_OFFSET = re.compile(r"(?:GMT|UTC)?([+-])(\d{1,2}?):?(\d\d)?", re.I)
_SHORTHANDS = {
    "c": "%a %b %e %H:%M:%S %Y", "D": "%m/%d/%y", "F": "%Y-%m-%d", "r": "%I:%M:%S %p", "R": "%H:%M",
    "T": "%H:%M:%S", "n": " ", "t": " ",
}  # fmt: skip
_MONTHS = (
    "january february march april may june july august september october november december".split()
)
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_CODES = {
    "aA": ("weekday_name", "|".join(f"{day[:3]}(?:{day[3:]})?" for day in _WEEKDAYS)),
    "bBh": ("month_name", "|".join(f"{month[:3]}(?:{month[3:]})?" for month in _MONTHS)),
    "C": ("century", r"\d\d?"),
    "de": ("day", r"\d\d?"),
    "H": ("hour", r"\d\d"),
    "k": ("hour", r"\d\d?"),
    "I": ("clock_hour", r"\d\d"),
    "l": ("clock_hour", r"\d\d?"),
    "j": ("day_of_year", r"\d{1,3}"),
    "m": ("month", r"\d\d?"),
    "M": ("minute", r"\d\d?"),
    "p": ("half", "am|pm"),
    "s": ("epoch", r"-?\d+"),
    "S": ("second", r"[0-5]?\d|6[01]"),
    "uw": ("weekday", "[0-7]"),
    "U": ("week_from_sunday", r"\d\d?"),
    "W": ("week_from_monday", r"\d\d?"),
    "y": ("short_year", r"\d\d?"),
    "Y": ("year", r"\d{1,4}"),
    "zZ": ("zone", r"(?:GMT|UTC)?[+-]\d{1,2}(?::?\d\d)?|[A-Z]{1,4}"),
}
_BY_CODE = {code: meaning for codes, meaning in _CODES.items() for code in codes}


def format_seconds(seconds: str, form: str = "%Y-%m-%dT%H:%M:%S%z") -> str:
    try:
        moment = _EPOCH + timedelta(seconds=float(seconds))
    except ValueError, OverflowError:
        return ""
    # The C library would take %s in the machine's own time zone.
    epoch = str(int(moment.timestamp()))
    return moment.strftime(re.sub("%.", lambda code: epoch if code[0] == "%s" else code[0], form))


def parse_to_seconds(text: str, form: str = "", zone: str = "") -> float:
    """0 if the text does not fit, as in oneWEX."""
    try:
        moment = _parse(text, form) if form else _parse_any(text)
        return moment.replace(
            tzinfo=moment.tzinfo or _zone(zone or "UTC"), microsecond=0
        ).timestamp()
    except ValueError, KeyError, OverflowError:
        return 0


def _parse_any(text: str) -> datetime:
    from dateutil import parser  # slow to import, and few stylesheets need it

    day = datetime.fromisoformat(iso_date(text.strip()) or "")  # refuses 01/02/2024
    return datetime.combine(day, parser.parse(text, tzinfos=_ZONES).timetz())


def _zone(name: str) -> tzinfo:
    if offset := _OFFSET.fullmatch(name.strip()):
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-size if offset[1] == "-" else size)
    return _ZONES[name.strip().upper()]


@lru_cache(maxsize=64)
def _pattern(form: str) -> tuple[re.Pattern[str], list[str]]:
    names, pieces = [], []
    for piece in re.findall(
        r"%.|.", re.sub("%(.)", lambda code: _SHORTHANDS.get(code[1], code[0]), form), re.S
    ):
        if len(piece) == 2 and piece != "%%":
            name, pattern = _BY_CODE[piece[1]]
            names.append(name)
            pieces.append(rf"\s*({pattern})")
        else:
            pieces.append(r"\s*+" if piece.isspace() else re.escape(piece[0]))
    return re.compile("".join(pieces), re.I), names


def _parse(text: str, form: str) -> datetime:
    pattern, names = _pattern(form)
    if not (found := pattern.fullmatch(text.strip())):
        raise ValueError(text)
    texts = dict(zip(names, map(str.lower, found.groups()), strict=True))
    numbers = {
        name: int(value)
        for name, value in texts.items()
        if value.lstrip("-").isdigit() and name != "zone"
    }
    if "epoch" in numbers:
        return _EPOCH + timedelta(seconds=numbers["epoch"])
    hour = numbers.get("hour", 0)
    if "clock_hour" in numbers:
        hour = numbers["clock_hour"] % 12 + {"am": 0, "pm": 12}[texts["half"]]
    zone = _zone(texts["zone"]) if "zone" in texts else None
    moment = _day(texts, numbers).replace(hour=hour, minute=numbers.get("minute", 0), tzinfo=zone)
    return moment + timedelta(seconds=numbers.get("second", 0))


def _day(texts: dict[str, str], numbers: dict[str, int]) -> datetime:
    year = numbers.get("year", 1970)
    if "short_year" in numbers or "century" in numbers:
        short = numbers.get("short_year", 0)
        year = 100 * numbers.get("century", 19 if short >= 69 else 20) + short
    if "day_of_year" in numbers:
        return datetime.strptime(f"{year:04} {numbers['day_of_year']}", "%Y %j")
    for name, code in (("week_from_sunday", "%U"), ("week_from_monday", "%W")):
        if name in numbers and "day" not in numbers:
            weekday = (
                _position(texts["weekday_name"], _WEEKDAYS)
                if "weekday_name" in texts
                else numbers["weekday"]
            )
            return datetime.strptime(f"{year:04} {numbers[name]} {weekday % 7}", f"%Y {code} %w")
    month = (
        _position(texts["month_name"], _MONTHS)
        if "month_name" in texts
        else numbers.get("month", 1)
    )
    return datetime(year, month, numbers.get("day", 1))


def _position(name: str, names: list[str]) -> int:
    return [full[:3] for full in names].index(name[:3]) + 1


def format_like_java(iso: str, form: str) -> str:
    """EXSLT's date:format-date(), whose patterns are those of Java's SimpleDateFormat."""
    from dateutil import parser

    try:
        moment = parser.isoparse(
            re.sub(r"^(\d{4}-\d\d-\d\d)(?=Z|[+-])", r"\1T00:00:00", iso.strip())
        )
    except ValueError:
        return ""
    moment = moment.replace(tzinfo=moment.tzinfo or UTC)
    # As in Java's US calendar, weeks start on Sunday, and the first holds 1 January.
    to_saturday = 6 - moment.isoweekday() % 7
    saturday = moment + timedelta(days=min(to_saturday, (datetime.max.date() - moment.date()).days))
    offset = moment.strftime("%z")
    iso_zones = [offset[:3], offset, f"{offset[:3]}:{offset[3:]}"]
    numbers = {
        "y": moment.year,
        "Y": saturday.year,
        "w": (saturday.timetuple().tm_yday + 6) // 7,
        "W": (moment.day + to_saturday + 6) // 7,
        "F": (moment.day + 6) // 7,
        "M": moment.month,
        "d": moment.day,
        "D": moment.timetuple().tm_yday,
        "H": moment.hour,
        "k": moment.hour or 24,
        "K": moment.hour % 12,
        "h": moment.hour % 12 or 12,
        "m": moment.minute,
        "s": moment.second,
        "S": moment.microsecond // 1000,
        "u": moment.isoweekday(),
    }
    words = {
        "yy": "%y",
        "MMM": "%b",
        "MMMM": "%B",
        "E": "%a",
        "EE": "%a",
        "EEE": "%a",
        "EEEE": "%A",
        "a": "%p",
        "Z": "%z",
        "z": f"GMT{iso_zones[2]}" if moment.utcoffset() else "GMT",
        "G": "AD",
        "YY": saturday.strftime("%y"),
        **{"X" * n: zone if moment.utcoffset() else "Z" for n, zone in enumerate(iso_zones, 1)},
    }

    def fill(mark: re.Match[str]) -> str:
        letters = mark[0]
        if letters.startswith("'"):
            return letters[1:-1].replace("''", "'") or "'"
        letters = letters.replace("L", "M")
        if word := words.get(letters[0] if letters[0] in "aGzZ" else letters[:4]):
            return moment.strftime(word)
        if letters[0] not in numbers:
            raise StylesheetFailed(f"date:format-date() does not know the pattern '{letters}'")
        return str(numbers[letters[0]]).zfill(len(letters))

    return re.sub(r"'(?:''|[^'])*?'(?!')|([A-Za-z])\1*", fill, form)
