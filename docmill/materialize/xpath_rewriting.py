"""Changes to the text of an XPath, which make it run as a mapping needs."""

import re
from collections.abc import Callable

from docmill.materialize.templates import TOKEN

STRING = re.compile(r"""('[^']*'|"[^"]*")""")
_NAME = r"(?:\*|[^\W\d][\w.-]*+)"
_ELEMENT_STEP = rf"//?{_NAME}(?::{_NAME})?+(?!\s*[(:#{{])(?:\s*\[_*\])*+"
_FROM_ABOVE = re.compile(
    rf"(?:^|[(,|=<>+])\s*(?P<up>(?:\.\.(?:/\.\.)*)?)(?P<down>(?:{_ELEMENT_STEP})+)"
)
_ATTRIBUTE_TEST = re.compile(r"\[\s*@[^\W\d][\w.-]*+(?=\s*=)")
_RELATIVE_START = re.compile(r"(?:^|\|)[\s(]*+(?![/$]|(?:id|re:match)\s*\()")


def with_variables(xpath: str) -> str:
    """Tokens become variables, so that a URL can never be read as part of the expression."""
    pieces = STRING.split(xpath)
    for index, piece in enumerate(pieces):
        if index % 2 == 0:
            pieces[index] = TOKEN.sub(r"$\1", piece)
        elif TOKEN.search(piece):
            quote = piece[0]
            pieces[index] = "concat(" + TOKEN.sub(rf"{quote}, $\1, {quote}", piece) + ")"
    return "".join(pieces)


def from_document(iterator: str) -> str:
    """lxml would start a relative path at the root element."""
    for found in reversed(list(_RELATIVE_START.finditer(_outline(iterator)))):
        iterator = f"{iterator[: found.end()]}/{iterator[found.end() :]}"
    return iterator


def stopping_at_attributes(xpath: str) -> str:
    """`[@type[1]='A']` means `[@type='A']`, but libxml2 does not go on to look for a second."""
    pieces = STRING.split(xpath)
    pieces[::2] = [_ATTRIBUTE_TEST.sub(r"\g<0>[1]", piece) for piece in pieces[::2]]
    return "".join(pieces)


def replace_paths_from_above(xpath: str, replacement: Callable[[str, str], str]) -> str:
    """Replace each path to elements that starts at an ancestor or at the document.

    `replacement` is given the way up and the way down: `../..` and `/h[1]`, or `/` and `//h`.
    """
    for found in reversed(list(_FROM_ABOVE.finditer(_outline(xpath)))):
        new = replacement(found["up"] or "/", xpath[found.start("down") : found.end()])
        xpath = xpath[: found.start("up")] + new + xpath[found.end() :]
    return xpath


def _outline(xpath: str) -> str:
    """The same length, with all that is inside strings and predicates blanked out."""
    depth, outline = 0, []
    for character in STRING.sub(lambda found: "'" * len(found[0]), xpath):
        depth -= character == "]"
        outline.append("_" if depth else character)
        depth += character == "["
    return "".join(outline)
