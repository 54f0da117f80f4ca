"""Make IRIs and literals that every RDF parser will load."""

import re
from urllib.parse import quote, urljoin

from docmill.iris import is_iri

XSD_STRING = "<http://www.w3.org/2001/XMLSchema#string>"
LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,8}(-[A-Za-z0-9]{1,8})*")
_ILLEGAL = re.compile(
    r"""[\x00-\x20<>"{}|\\^`\x7f-\x9f\ufdd0-\ufdef\ufff0-\uffff]|%(?![0-9A-Fa-f]{2})"""
)
_AUTHORITY = re.compile(r"([^/?#]*//[^/?#]*)?(.*)", re.S)
_LINE_BREAK_OR_TAB = re.compile(r"[\t\r\n]")
_CONTROL = re.compile(r"[\x00-\x1f]")


def encode_illegal(text: str) -> str:
    return _ILLEGAL.sub(lambda found: quote(found[0], safe=""), text)


def repair_iri(text: str, base: str) -> str | None:
    """Encode what an IRI cannot hold and resolve it if it is relative, as a browser does."""
    [(authority, rest), *_] = _AUTHORITY.findall(
        encode_illegal(_LINE_BREAK_OR_TAB.sub("", text.strip()))
    )
    path, mark, fragment = rest.replace("[", "%5B").replace("]", "%5D").partition("#")
    encoded = authority + path + mark + fragment.replace("#", "%23")
    try:
        repaired = encoded if is_iri(encoded) else urljoin(base, encoded)
    except ValueError:
        return None
    return repaired if encoded and is_iri(repaired) else None


def escape_controls(literal: str) -> str:
    """morph-kgc leaves tabs as they are. Escaped, a literal is also a JSON string."""
    if literal.isprintable():
        return literal
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04X}", literal.replace("\t", "\\t"))
