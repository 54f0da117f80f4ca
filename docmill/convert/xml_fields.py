"""Flatten an XML record into fields, losing none of its text."""

from collections.abc import Iterator

from lxml import etree

from docmill.document import Field

_XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace"
# Markup within a line, which may fall inside a word, in HTML, JATS, TEI and DocBook. Some of the
# second group are also names of fields.
_EMPHASIS = frozenset("bold em emph emphasis hi i italic sc strong sup underline".split())
_INLINE = _EMPHASIS | set(
    "a abbr b cite code font mark small span sub subscript superscript tt u".split()
)
_BLOCKS = frozenset(
    "br div h1 h2 h3 h4 h5 h6 head item l lb li list-item p para row sec td th title tr".split()
)


def record_fields(record: etree._Element) -> list[Field]:
    """The record's name, attributes and own text, then its descendants in document order."""
    fields = [Field("element-name", qualified_name(record)), *_attributes(record, owner="")]
    if holds_prose(record) and (text := readable_text(record)):
        fields.append(Field("body", text))
    for child in record.iterchildren("*"):
        _flatten(child, fields)
    return fields


def _flatten(element: etree._Element, fields: list[Field]) -> None:
    name = qualified_name(element)
    fields.extend(_attributes(element, name))
    if not holds_prose(element) and not all(local_name(child) in _EMPHASIS for child in element):
        for child in element.iterchildren("*"):
            _flatten(child, fields)
        return
    if text := readable_text(element):
        fields.append(Field(name, text))
    for inner in element.iterdescendants("*"):
        fields.extend(_attributes(inner, qualified_name(inner)))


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
        if name in _BLOCKS:
            gap = "\n"
        elif name not in _INLINE:
            gap = gap or " "
        text = node.text if event == "start" else node.tail if node is not element else None
        if text:
            if pieces and _would_glue(pieces[-1][-1], text[0], gap):
                pieces.append(gap)
            pieces.append(text)
            gap = ""
    return "".join(pieces).strip()


def _would_glue(left: str, right: str, gap: str) -> bool:
    if gap == "\n":
        return "\n" not in (left, right)
    return bool(gap) and right.isalnum() and (left.isalnum() or left in ".,;:!?")
