"""A page, cut down to what a model needs for choosing selectors."""

import re
from copy import deepcopy

from lxml import etree

_LONGEST_TEXT = 400
_LONGEST_DATA = 4000
_KEPT_ATTRIBUTES = re.compile("id|class|item.*|property|name|content|rel|href|src|datetime|type")


def excerpt(page: etree._Element, limit: int) -> str:
    """Well-formed, and at most `limit` characters long. The end of the page goes first."""
    root = deepcopy(page)
    for element in list(root.iter("script", "link")):
        if element.get("type") != "application/ld+json" and element.get("rel") != "canonical":
            element.tag = "style"
    etree.strip_elements(root, "style", "svg", "noscript", "iframe", "nav", with_tail=False)
    elements = list(root.iter())
    for element in elements:
        longest = _LONGEST_DATA if element.tag == "script" else _LONGEST_TEXT
        element.text, element.tail = _short(element.text, longest), _short(element.tail)
        for name, value in element.items():
            if _KEPT_ATTRIBUTES.fullmatch(name):
                element.set(name, _short(value))
            else:
                del element.attrib[name]
    excess = len(etree.tostring(root, encoding="unicode")) - limit
    while excess > 0 and len(elements) > 1:
        last = elements.pop()
        excess -= len(etree.tostring(last, encoding="unicode"))
        next(last.iterancestors()).remove(last)
    return etree.tostring(root, encoding="unicode")[:limit]


def _short(text: str | None, longest: int = _LONGEST_TEXT) -> str:
    text = re.sub(r"\s+", " ", text or "")
    return text if len(text) <= longest else text[: longest - 1] + "…"
