"""Mend the words that a PDF breaks at the end of a line."""

import re

_MARK = "\ufffe"  # PDFium's, for a hyphen at the end of a line
_BROKEN = re.compile(rf"(?<!\w)(\w*){_MARK}(?=(\w*))")
_COMPOUND = re.compile(
    r"(cross|full|half|high|ill|large|long|low|non|real|self|short|small|well)-"
    r"(?!ness|less|light|land|way|ize|ization|ity|sense|est)\w{4,}"
)


def mend_words(text: str) -> str:
    """`ef-/ficient` is one word, but `well-/known` and `Anglo-/Saxon` keep their hyphens."""
    if _MARK not in text:
        return text
    lower = text.lower()
    words = set(re.findall(r"\w+", lower))
    compounds = set(re.findall(r"(?<!\w)(?=(\w+-\w+))", lower))

    def mend(broken: re.Match[str]) -> str:
        left, right = broken[1].lower(), broken[2]
        compound = f"{left}-{right}"
        is_one_word = (
            right[:1].islower()
            and left[-1:].isalpha()
            and (left + right in words or not (compound in compounds or _is_usual(compound)))
        )
        return broken[1] if is_one_word else f"{broken[1]}-"

    return _BROKEN.sub(mend, text).replace(_MARK, "-")


def _is_usual(compound: str) -> bool:
    return compound == "so-called" or bool(_COMPOUND.fullmatch(compound))
