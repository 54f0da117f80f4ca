"""Read the AXML that a stylesheet has written."""

from lxml import etree

from docmill import document_xml
from docmill.convert.xslt.engine import Input
from docmill.document import Document
from docmill.errors import UnusableInput


def documents_in(tops: list[etree._Element], source: Input, stylesheet: str) -> list[Document]:
    return [
        _document(element, source, stylesheet)
        for top in tops
        for element in (top[:] if top.tag == "documentList" else [top])
        if isinstance(element.tag, str)
    ]


def _document(element: etree._Element, source: Input, stylesheet: str) -> Document:
    if element.tag != "document":
        raise UnusableInput(
            f"the stylesheet {stylesheet} wrote <{element.tag!s}> where <document> or "
            "<documentList> must stand; for other output, set type_out"
        )
    document = document_xml.from_element(element)
    if len(element) != len(document.fields) or not document.fields:
        _check_nothing_is_lost(element, stylesheet)
    document.url = document.url or source.url
    document.group_id = document.group_id or source.group_id
    document.original = source.original
    return document


def _check_nothing_is_lost(document: etree._Element, stylesheet: str) -> None:
    strays = [f"<{own.tag!s}>" for own in document.iterchildren("*") if own.tag != "content"]
    if not strays and document.find("content") is None and document.xpath("normalize-space()"):
        strays = ["bare text"]
    if strays:
        raise UnusableInput(
            f"the stylesheet {stylesheet} wrote {strays[0]} in a <document>, "
            'which holds only <content name="..."> elements'
        )
