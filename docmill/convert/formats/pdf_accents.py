"""TeX draws an accent as a character of its own, which a text layer has apart from its letter."""

import re
import unicodedata

import pypdfium2
from pypdfium2 import raw

_COMBINING = {
    "\N{GRAVE ACCENT}": "\N{COMBINING GRAVE ACCENT}",
    "\N{ACUTE ACCENT}": "\N{COMBINING ACUTE ACCENT}",
    "\N{MODIFIER LETTER CIRCUMFLEX ACCENT}": "\N{COMBINING CIRCUMFLEX ACCENT}",
    "\N{SMALL TILDE}": "\N{COMBINING TILDE}",
    "\N{MACRON}": "\N{COMBINING MACRON}",
    "\N{BREVE}": "\N{COMBINING BREVE}",
    "\N{DOT ABOVE}": "\N{COMBINING DOT ABOVE}",
    "\N{DIAERESIS}": "\N{COMBINING DIAERESIS}",
    "\N{RING ABOVE}": "\N{COMBINING RING ABOVE}",
    "\N{DOUBLE ACUTE ACCENT}": "\N{COMBINING DOUBLE ACUTE ACCENT}",
    "\N{CARON}": "\N{COMBINING CARON}",
    "\N{CEDILLA}": "\N{COMBINING CEDILLA}",
    "\N{OGONEK}": "\N{COMBINING OGONEK}",
}
_ACCENT = re.compile(f"[{''.join(_COMBINING)}]")
_REACH = 150  # characters; an accent may come as late as the end of its line


def accented_text(layer: pypdfium2.PdfTextPage) -> str:
    """A page's text, with each accent that is drawn on a letter made part of it."""
    text: str = layer.get_text_range()
    if not _ACCENT.search(text):
        return text
    places = _places(layer, text)
    characters = list(text)
    for accent in (found.start() for found in _ACCENT.finditer(text)):
        letter = _letter_under(layer, text, places, accent)
        if letter is None:
            continue
        base = characters[letter].replace("\N{LATIN SMALL LETTER DOTLESS I}", "i")
        characters[letter] = unicodedata.normalize("NFC", base + _COMBINING[text[accent]])
        characters[accent] = ""
        # The jump to the accent was taken for a space.
        before = accent - 1
        if before > letter and text[before] == " " and not text[accent + 1 : accent + 2].isalnum():
            characters[before] = ""
    return "".join(characters)


def _places(layer: pypdfium2.PdfTextPage, text: str) -> list[int]:
    """PDFium's number for each character, or -1. It counts the text in UTF-16."""
    places, offset = [], 0
    for character in text:
        places.append(raw.FPDFText_GetCharIndexFromTextIndex(layer, offset))
        offset += 2 if ord(character) > 0xFFFF else 1
    return places


def _letter_under(
    layer: pypdfium2.PdfTextPage, text: str, places: list[int], accent: int
) -> int | None:
    if places[accent] < 0:
        return None
    left, bottom, right, top = layer.get_charbox(places[accent])
    x, y = (left + right) / 2, (bottom + top) / 2
    nearby = range(max(accent - _REACH, 0), min(accent + _REACH, len(text)))
    for index in sorted(nearby, key=lambda index: abs(index - accent)):
        if "\n" in text[min(index, accent) : max(index, accent)]:
            continue
        if unicodedata.category(text[index]) in ("Ll", "Lu") and places[index] >= 0:
            _, bottom, _, top = layer.get_charbox(places[index])
            # An accent may overhang the ink of a narrow letter, but not its whole width.
            left, _, right, _ = layer.get_charbox(places[index], loose=True)
            height = top - bottom
            if left < x < right and bottom - height < y < top + height:
                return index
    return None
