"""AXML as input: docmill's own, oneWEX's, or a bare list of documents."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lxml import etree

from docmill import document_xml
from docmill.convert.content_types import AXML, METADATA, canonical
from docmill.convert.resource import Resource
from docmill.convert.xml.reading import XmlReader
from docmill.document import Document, Field


def is_axml(opening: Sequence[etree._Element]) -> bool:
    """`document` is a common name, so it counts only with named `content` in it."""
    if any(element.tag in ("crawl-url", "crawl-data") for element in opening[:2]):
        return True
    for element in opening:
        if element.tag == "content":
            return element is not opening[0] and "name" in element.attrib
        if element.tag not in ("documentList", "document"):
            break
    return False


def read(resource: Resource, reader: XmlReader) -> Iterator[Document | Resource]:
    metadata: dict[str, list[Field]] = {}
    described, number = None, 0
    for element in reader.named_records(resource, "document"):
        document = document_xml.from_element(element)
        envelopes = [element, *element.iterancestors()]
        url, group_id, kind = (
            next((value for outer in envelopes if (value := outer.get(name))), "")
            for name in ("url", "group-id", "content-type")
        )
        if (crawl_url := next(element.iterancestors("crawl-url"), None)) is not described:
            metadata, described = {}, crawl_url
        if (kind := canonical(kind or AXML)) == METADATA:
            metadata.setdefault(kind, []).extend(document.fields)
            continue
        number += 1
        own_url, own_group_id = resource.row(number)
        document.url, document.group_id = url or own_url, group_id or url or own_group_id
        if kind != AXML and (body := document.first("body")):  # not converted yet
            payload = resource.derive(body, kind, document.url)
            yield replace(
                payload, group_id=document.group_id, metadata=metadata or resource.metadata
            )
        else:
            yield document
