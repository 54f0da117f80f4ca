"""sh:pattern, which is a regular expression of XPath, as one of the `regex` package."""

from functools import cache

import regex

_TOKEN = regex.compile(r"\\[pP]\{[^}]*\}|\\.|-\[|.", regex.DOTALL)
_FLAGS = {"i": regex.IGNORECASE, "m": regex.MULTILINE, "s": regex.DOTALL, "x": 0, "q": 0}
_XML_NAMES = {
    r"\i": r"[\p{L}_:]",
    r"\I": r"[^\p{L}_:]",
    r"\c": r"[\w.:\-]",
    r"\C": r"[^\w.:\-]",
}
_IN_CLASS = {"-[": "--[", "[": r"\[", "|": r"\|", "&": r"\&", "~": r"\~"}


@cache
def compile_pattern(pattern: str, flags: str) -> regex.Pattern[str]:
    try:
        options = sum(_FLAGS[flag] for flag in set(flags))
        translated = regex.escape(pattern) if "q" in flags else _translate(pattern, flags)
        # Version 1 can subtract classes; -f keeps it from taking "ß" for "ss".
        return regex.compile(f"(?-f){translated}", options | regex.VERSION1)
    except KeyError as error:
        raise ValueError(f"sh:flags has no flag {error}") from error
    except regex.error as error:
        raise ValueError(f"sh:pattern {pattern!r}: {error}") from error


def _translate(pattern: str, flags: str) -> str:
    outside = dict.fromkeys(" \t\r\n", "") if "x" in flags else {}
    if "m" not in flags:
        outside["$"] = r"\Z"  # Python's $ also matches before a last line break
    if "s" not in flags:
        outside["."] = r"[^\n\r]"
    pieces, depth = [], 0
    for token in _TOKEN.findall(pattern):
        piece = _XML_NAMES.get(token) or (_IN_CLASS if depth else outside).get(token, token)
        pieces.append(piece.replace("{Is", "{Block="))
        if token == "-[" or (token == "[" and not depth):
            depth += 1
        elif token == "]" and depth:
            depth -= 1
    return "".join(pieces)
