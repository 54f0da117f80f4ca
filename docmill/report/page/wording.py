"""Numbers, names and long values as the page writes them."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

from markupsafe import Markup

_BARE_NAMESPACES = ("http://schema.org/", "https://schema.org/", "urn:docmill:shapes:")
_ENTITY_TYPES = {
    "CARDINAL": "Numbers",
    "DATE": "Dates",
    "EVENT": "Events",
    "FAC": "Buildings and roads",
    "GPE": "Countries and cities",
    "LANGUAGE": "Languages",
    "LAW": "Laws",
    "LOC": "Other places",
    "MISC": "Other names",
    "MONEY": "Sums of money",
    "NORP": "Nationalities and groups",
    "ORDINAL": "Ordinals",
    "ORG": "Organizations",
    "PERCENT": "Percentages",
    "PERSON": "People",
    "PRODUCT": "Products",
    "QUANTITY": "Quantities",
    "TIME": "Times",
    "WORK_OF_ART": "Works",
}
_KINDS = {
    "person": ["PERSON"],
    "organization": ["ORG"],
    "place": ["GPE", "LOC", "FAC"],
    "figure": ["CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"],
}
_KIND_OF_TYPE = {name: kind for kind, names in _KINDS.items() for name in names}


def number(value: int) -> str:
    return f"{value:,}"


def noun(value: int, singular: str, plural: str = "") -> str:
    return singular if value == 1 else plural or f"{singular}s"


def counted(value: int, singular: str, plural: str = "") -> str:
    return f"{value:,} {noun(value, singular, plural)}"


def percent(part: int, whole: int) -> str:
    """Never rounded to all or nothing, which would hide the exceptions."""
    share = 100 * part / whole
    return ">99%" if 99 < share < 100 else "<1%" if 0 < share < 1 else f"{share:.0f}%"


def duration(seconds: float) -> str:
    if seconds < 0.01:
        return "<0.01 s"
    if seconds < 100:
        return f"{seconds:.2f} s" if seconds < 10 else f"{seconds:.0f} s"
    return f"{seconds / 60:.1f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def size(count: int) -> str:
    for unit, name in ((1e9, "GB"), (1e6, "MB"), (1e3, "kB")):
        if count >= unit:
            return f"{count / unit:,.1f} {name}"
    return f"{count} B"


def clip(text: str, longest: int = 200) -> str:
    return text if len(text) <= longest else f"{text[:longest]}…"


def location(path: str, longest: int = 100) -> Markup:
    """The end of a path or URL, which says the most. A line may break after each slash."""
    end = path if len(path) <= longest else f"…{path[-longest:]}"
    return Markup("/<wbr>").join(end.split("/"))


def short_name(iri: str, prefixes: Mapping[str, str]) -> str:
    """A class, property or shape. Those of schema.org need no prefix."""
    if iri.startswith(_BARE_NAMESPACES):
        return clip(re.split("[/:]", iri)[-1], 80)
    known = [(len(own), name) for name, own in prefixes.items() if own and iri.startswith(own)]
    if known:
        length, name = max(known)
        return clip(f"{name}:{unquote(iri[length:])}", 80)
    is_plain_iri = " " not in iri and not iri.startswith("_:")  # a complex path is Turtle
    return clip((is_plain_iri and unquote(re.split("[/#]", iri)[-1])) or iri, 80)


def entity_type(label: str) -> str:
    return _ENTITY_TYPES.get(label) or clip(label, 40)


def entity_kind(label: str) -> str:
    """Types of one kind share a colour."""
    return _KIND_OF_TYPE.get(label, "other")
