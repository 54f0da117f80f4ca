"""ama:replace() and ama:test(), with Java's spelling of patterns and replacements."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from docmill.convert.xslt.engine import StylesheetFailed

if TYPE_CHECKING:
    import regex

_JAVA_ONLY = re.compile(r"\\Q(.*?)(?:\\E|$)|\\k<(\w+)>|\\x\{([0-9a-fA-F]+)\}|\\.", re.DOTALL)
_IN_REPLACEMENT = re.compile(r"\\(.)|\$(\d)(\d?)|\$\{(\w+)\}", re.DOTALL)


def replace(text: str, pattern: str, replacement: str, options: str = "") -> str:
    def expand(match: regex.Match[str]) -> str:
        def fill(mark: re.Match[str]) -> str:
            escaped, digit, second_digit, name = mark.groups()
            if escaped:
                return str(escaped)
            if second_digit and int(digit + second_digit) <= match.re.groups:
                digit, second_digit = digit + second_digit, ""
            return (match[name or int(digit)] or "") + (second_digit or "")

        return _IN_REPLACEMENT.sub(fill, replacement)

    try:
        return _compile(pattern, options).sub(expand, text)
    except IndexError as error:
        raise StylesheetFailed(
            f"the replacement '{replacement}' names a group that '{pattern}' lacks"
        ) from error


def test(text: str, pattern: str, kind: str) -> bool:
    if kind in ("wc", "wc-set"):
        wildcards = pattern.split("|") if kind == "wc-set" else [pattern]
        return any(
            _compile(_from_wildcard(wildcard), "s").fullmatch(text) for wildcard in wildcards
        )
    if kind in ("regex", "case-insensitive-regex"):
        return bool(_compile(pattern, "" if kind == "regex" else "i").search(text))
    raise StylesheetFailed(f"ama:test() has no type '{kind}'")


def _from_wildcard(wildcard: str) -> str:
    return "".join({"*": ".*", "?": "."}.get(mark) or re.escape(mark) for mark in wildcard)


@lru_cache(maxsize=256)
def _compile(pattern: str, options: str) -> regex.Pattern[str]:
    import regex  # slow to import, and few stylesheets need it

    def translate(mark: re.Match[str]) -> str:
        if mark[1] is not None:
            return regex.escape(mark[1])
        if mark[3]:
            return f"\\U{mark[3]:0>8}"
        return f"(?P={mark[2]})" if mark[2] else mark[0]

    known = {"i": regex.IGNORECASE, "m": regex.MULTILINE, "s": regex.DOTALL, "x": regex.VERBOSE}
    flags = sum(flag for letter, flag in known.items() if letter in options)
    try:
        # Version 1 has Java's set operations, such as [a-z&&[^aeiou]].
        return regex.compile(_JAVA_ONLY.sub(translate, pattern), flags | regex.VERSION1)
    except regex.error as error:
        raise StylesheetFailed(f"bad regular expression '{pattern}': {error}") from error
