"""Flatten an XML record into fields, losing none of its text."""

import re
from collections.abc import Iterator, Set

from lxml import etree

from docmill.document import Field

_SPACES = re.compile(r"[\t\n\r]+")  # amid markup, line ends are only the file's layout
_XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace"
# Markup within a line, which may fall inside a word, in HTML, JATS, TEI and DocBook. Some of the
# second group are also names of fields.
_EMPHASIS = frozenset("bold em emph emphasis hi i italic sc strong sup underline".split())
_WORDS = frozenset("a abbr cite code tt".split())  # these start a word, but an ending may follow
_INLINE = _EMPHASIS | _WORDS | set("b font mark small span sub subscript superscript u".split())
_BLOCKS = frozenset(
    "br caption div h1 h2 h3 h4 h5 h6 head item l lg li list-item p para row sec sp speaker "
    "td th title tr".split()
)
# Beside a preset's fields, a journal's or a reference's title must not pass for the record's.
_PRESET_NAMES = frozenset(
    "abstract author body creator date description headline language summary text title".split()
)


def record_fields(record: etree._Element) -> list[Field]:
    """The record's name, attributes and own text, then its descendants in document order."""
    return [Field("element-name", qualified_name(record)), *remaining_fields(record, None)]


def remaining_fields(
    record: etree._Element, taken: Set[etree._Element] | None, reserved: Set[str] = frozenset()
) -> list[Field]:
    """The fields of a record, apart from those of the elements that a preset has `taken`.

    `reserved` holds the names, in lower case, of that preset's further fields.
    """
    fields = list(_attributes(record, owner=""))
    if holds_prose(record) and (text := readable_text(record)):
        fields.append(Field("body", text))
    reserved = _PRESET_NAMES | reserved
    pending = record[::-1]
    while pending:
        element = pending.pop()
        name = qualified_name(element)
        if taken is not None:
            if element in taken:
                continue
            if local_name(element).lower() in reserved:
                name = f"{local_name(element.getparent())}/{name}"  # type: ignore[arg-type]
        if element.keys():
            fields += _attributes(element, name)
        if not len(element):
            if element.text and (text := element.text.strip()):
                fields.append(Field(name, text))
        elif holds_prose(element) or all(local_name(child) in _EMPHASIS for child in element):
            if text := readable_text(element):
                fields.append(Field(name, text))
            for inner in element.iterdescendants():
                fields += _attributes(inner, qualified_name(inner))
        else:
            pending += element[::-1]
    return fields


def _attributes(element: etree._Element, owner: str) -> Iterator[Field]:
    for name, value in element.items():
        if name.startswith("{"):
            namespace, _, local = name[1:].partition("}")
            prefixes = {uri: prefix for prefix, uri in element.nsmap.items() if prefix}
            name = f"{'xml' if namespace == _XML_NAMESPACE else prefixes[namespace]}:{local}"
        if value := value.strip():
            yield Field(f"{owner}@{name}", value)


def local_name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]


def qualified_name(element: etree._Element) -> str:
    return f"{element.prefix}:{local_name(element)}" if element.prefix else local_name(element)


def holds_prose(element: etree._Element) -> bool:
    """Whether an element is a piece of text, perhaps with markup, rather than a container."""
    if not len(element) or (element.text or "").strip():
        return True
    return any((child.tail or "").strip() for child in element)


def readable_text(element: etree._Element) -> str:
    """All the text in an element, with no two words glued together where a tag stood."""
    if not len(element):
        return (element.text or "").strip()
    pieces: list[str] = []
    gap = ""
    for event, node in etree.iterwalk(element, events=("start", "end")):
        name = local_name(node)
        if node.get("break") == "no":  # TEI's line end within a word
            pieces[-1:] = [piece.rstrip() for piece in pieces[-1:] if piece.strip()]
        elif name in _BLOCKS:
            gap = "\n"
        elif name not in _INLINE or (name in _WORDS and (event == "start" or not node.tail)):
            gap = gap or " "
        text = node.text if event == "start" else node.tail if node is not element else None
        if text and not (gap == "\n" and text.isspace()):
            if pieces and _would_glue(pieces[-1][-1], text[0], gap):
                pieces.append(gap)
            pieces.append(_SPACES.sub(" ", text))
            gap = ""
    return "\n".join(
        " ".join(filter(None, line.split(" "))) for line in "".join(pieces).strip().split("\n")
    )


def _would_glue(left: str, right: str, gap: str) -> bool:
    return gap == "\n" or (bool(gap) and right.isalnum() and (left.isalnum() or left in ".,;:!?"))
