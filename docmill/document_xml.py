"""Documents as XML: the `document` element of axml/, documents/ and enriched/."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from lxml import etree

from docmill.document import Document, Entity, Field

DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'
_ILLEGAL_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PARSER = etree.XMLParser(huge_tree=True)


def legal_text(text: str) -> str:
    """Put a space for each character that XML cannot hold, so that words stay apart."""
    return _ILLEGAL_IN_XML.sub(" ", text)


def string_value(element: etree._Element) -> str:
    return "".join(element.itertext()) if len(element) else element.text or ""


def to_bytes(document: Document, **extra_attributes: str) -> bytes:
    identity = {"url": document.url, "group-id": document.group_id, "id": document.id}
    attributes = {name: legal_text(value) for name, value in identity.items() if value}
    element = etree.Element("document", attributes | extra_attributes)
    for name, value in document.fields:
        content = etree.SubElement(element, "content", name=legal_text(name))
        try:
            content.text = value
        except ValueError:  # lxml checks far faster than the pattern can
            content.text = legal_text(value)
    if document.entities is not None:
        entities = etree.SubElement(element, "entities")
        for entity in document.entities:
            etree.SubElement(entities, "entity", _entity_attributes(entity)).text = entity.text
    return etree.tostring(element, encoding="utf-8", pretty_print=True)


def _entity_attributes(entity: Entity) -> dict[str, str]:
    attributes = {
        "type": entity.type,
        "field": entity.field,
        "start": str(entity.start),
        "end": str(entity.end),
        "id": entity.id,
    }
    if entity.occurrence > 1:
        attributes["occurrence"] = str(entity.occurrence)
    if entity.name:
        attributes["name"] = entity.name
    return attributes


def from_element(element: etree._Element) -> Document:
    """Read a document's identity and fields."""
    return Document(
        fields=[
            Field(content.get("name", "body"), string_value(content))
            for content in element.iterchildren("content")
        ],
        url=element.get("url", ""),
        group_id=element.get("group-id", ""),
        id=element.get("id", ""),
    )


def from_bytes(serialized: bytes) -> Document:
    return from_element(etree.fromstring(serialized, _PARSER))


def write_list(documents: Iterable[Document], destination: Path) -> None:
    with destination.open("wb") as stream:
        stream.write(DECLARATION + b"<documentList>\n")
        stream.writelines(map(to_bytes, documents))
        stream.write(b"</documentList>\n")


def read_elements(path: Path) -> Iterator[etree._Element]:
    """The `document` elements of a file that `write_list` wrote."""
    with path.open("rb") as stream:
        return iter(etree.parse(stream, _PARSER).getroot())
