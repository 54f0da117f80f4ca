"""Documents as XML: the `document` element of axml/, documents/ and enriched/."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from lxml import etree

from docmill.document import Document, Entity, Field

DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'
_ILLEGAL_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CONTROLS_TO_SPACES = bytes(
    32 if code < 32 and code not in b"\t\n\r" else code for code in range(256)
)
_LIST, _END = b"<documentList>\n", b"</document>"
_PARSER = etree.XMLParser(huge_tree=True, collect_ids=False)


def legal_text(text: str) -> str:
    """Put a space for each character that XML cannot hold, so that words stay apart."""
    return _ILLEGAL_IN_XML.sub(" ", text)


def string_value(element: etree._Element) -> str:
    return "".join(element.itertext()) if len(element) else element.text or ""


def to_bytes(document: Document) -> bytes:
    """Written as text: building an lxml element first takes several times as long."""
    identity = {"url": document.url, "group-id": document.group_id, "id": document.id}
    lines = [f"<document{attributes(identity)}>"]
    lines += [f"{_content_tag(name)}{_escape(value)}</content>" for name, value in document.fields]
    for name, members in document.tuples:
        lines.append(f"  <tuple{attributes({'name': name})}>")
        lines += [
            f"  {_content_tag(member)}{_escape(value)}</content>" for member, value in members
        ]
        lines.append("  </tuple>")
    if document.entities is not None:
        lines.append("  <entities>")
        for own in document.entities:
            head, tail = _around_offsets(
                own.type, own.text, own.field, own.occurrence, own.name, own.id
            )
            lines.append(f'{head} start="{own.start}" end="{own.end}"{tail}')
        lines.append("  </entities>")
    lines.append("</document>\n")
    return legal_bytes("\n".join(lines))


@lru_cache(maxsize=10_000)
def _content_tag(name: str) -> str:
    return f'  <content name="{_escape_attribute(name)}">'


@lru_cache(maxsize=100_000)
def _around_offsets(
    kind: str, text: str, field: str, occurrence: int, name: str, iri: str
) -> tuple[str, str]:
    """Most of an entity's mentions differ in nothing else."""
    own = attributes(entity_attributes(Entity(kind, text, field, 0, 0, occurrence, name, iri)))
    head, tail = own.split(' start="0" end="0"')
    return f"    <entity{head}", f"{tail}>{_escape(text)}</entity>"


def _escape(text: str) -> str:
    if "&" in text or "<" in text or ">" in text or "\r" in text:  # few texts have any
        text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        return text.replace("\r", "&#13;")
    return text


def _escape_attribute(text: str) -> str:
    if '"' in text or "\n" in text or "\t" in text:
        return _escape(text).replace('"', "&quot;").replace("\n", "&#10;").replace("\t", "&#9;")
    return _escape(text)


def attributes(values: Mapping[str, str]) -> str:
    """The attributes that have a value, each with a space before it."""
    return "".join(
        [f' {name}="{_escape_attribute(value)}"' for name, value in values.items() if value]
    )


def legal_bytes(text: str) -> bytes:
    """`legal_text` in UTF-8. Its pattern is slow, so it sees only texts that may need it."""
    if "\ufffe" not in text and "\uffff" not in text:
        try:
            return text.encode().translate(_CONTROLS_TO_SPACES)
        except UnicodeEncodeError:  # a surrogate
            pass
    return legal_text(text).encode()


def entity_attributes(entity: Entity) -> dict[str, str]:
    values = {
        "type": entity.type,
        "field": entity.field,
        "start": str(entity.start),
        "end": str(entity.end),
        "id": entity.id,
    }
    if entity.occurrence > 1:
        values["occurrence"] = str(entity.occurrence)
    if entity.name:
        values["name"] = entity.name
    return values


def from_element(element: etree._Element) -> Document:
    """Read a document's identity and fields."""
    make = tuple.__new__  # Field() is Python, and takes twice as long
    fields = [
        make(Field, (own.get(b"name", "body"), string_value(own) if len(own) else own.text or ""))
        for own in element.iterchildren(b"content")  # lxml would encode a str on each call
    ]
    return Document(
        fields, element.get(b"url", ""), element.get(b"group-id", ""), element.get(b"id", "")
    )


def from_bytes(serialized: bytes) -> Document:
    return from_element(parse_element(serialized))


def write_list(documents: Iterable[Document], destination: Path) -> None:
    with destination.open("wb") as stream:
        stream.write(DECLARATION + _LIST)
        stream.writelines(map(to_bytes, documents))
        stream.write(b"</documentList>\n")


def read_elements(path: Path) -> Iterator[etree._Element]:
    """The documents of a file that `write_list` wrote, each the root of a tree of its own."""
    return map(parse_element, read_serialized(path))


def read_serialized(path: Path) -> Iterator[bytes]:
    data = path.read_bytes()
    start = data.index(_LIST) + len(_LIST)
    while (end := data.find(_END, start)) >= 0:  # text cannot hold it, since < is escaped
        yield data[start : (start := end + len(_END))]


def parse_element(serialized: bytes) -> etree._Element:
    return etree.fromstring(serialized, _PARSER)
