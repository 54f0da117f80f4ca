"""Sorting, rounding and splitting as Xalan does them, where libxslt's results differ."""

import math
import re
import unicodedata

from lxml import etree

_PUNCTUATION = "_,;:!?/.`^~'\"()[]{}@$*\\&#%+<=>|"  # in the order of Java's collator
_BEFORE_DIGITS = {ord(mark): f"!{chr(ord('A') + n)}" for n, mark in enumerate(_PUNCTUATION)}
_MINOR = r"\s\u0300-\u036f\u2010-\u2015-"  # spaces, accents and dashes only break ties
_IS_MINOR, _IS_MAJOR = re.compile(f"[{_MINOR}]"), re.compile(f"[^{_MINOR}]")
_AFTER_LETTERS = {ord("-"): "\u2010", **dict.fromkeys(map(ord, " \t\r\n"), "#")}


def sort_key(text: str, data_type: str, case_order: str) -> str:
    """A text whose code points compare as a dictionary would compare the given one."""
    if data_type == "number":
        return text
    letters = unicodedata.normalize("NFD", text)
    folded = letters.casefold().replace("æ", "ae").replace("œ", "oe")
    major = _IS_MINOR.sub("", folded).translate(_BEFORE_DIGITS)
    minor = _IS_MAJOR.sub("!", folded).translate(_AFTER_LETTERS)
    return f"{major} {minor} {letters if case_order == 'upper-first' else letters.swapcase()}"


def rounded(number: float, pattern: str, symbols: str) -> float:
    """Half to even, at the pattern's last digit. `symbols` are the point and the digit signs."""
    if not math.isfinite(number):
        return number
    positive = re.sub("'[^']*'", "", pattern).partition(";")[0]
    fraction = positive.partition(symbols[0])[2]
    scale = 100 if "%" in positive else 1000 if "‰" in positive else 1
    places = len(fraction) - len(fraction.lstrip(symbols[1:]))
    # Java writes -0.4 as -0, and libxslt does so only for a number below zero.
    return round(number * scale, places) / scale or number / 2


def split(text: str, separator: str) -> list[etree._Element]:
    """libxslt's str:split() drops empty pieces and ignores case."""
    pieces = text.split(separator) if separator else [*text, ""]
    tokens = etree.Element("tokens")
    for piece in pieces if pieces[-1] else pieces[:-1]:
        etree.SubElement(tokens, "token").text = piece or None
    return [tokens]
