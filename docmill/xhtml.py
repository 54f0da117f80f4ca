"""A web page as an XML tree: what a browser builds, without namespaces."""

import re
from typing import Any

from lxml import etree
from resiliparse.parse.html import ELEMENT, TEXT, HTMLTree

from docmill.document_xml import legal_text

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9._-]*")


def parse(html: str) -> etree._Element:
    page: Any
    try:
        page = HTMLTree.parse(html)
    except UnicodeEncodeError:  # half a surrogate pair, as a script can leave in a page
        page = HTMLTree.parse(legal_text(html))
    return from_node(page.document.query_selector("html"))


def from_node(node: Any) -> etree._Element:
    """An element of a parsed page, as the root of a tree of its own."""
    builder = etree.TreeBuilder()
    open_elements: list[tuple[Any, str]] = []
    while True:
        if node is None:
            node, tag = open_elements.pop()
            builder.end(tag)
            if not open_elements:
                return builder.close()
        elif node.type == ELEMENT:
            tag = node.tag.rpartition(":")[2]
            tag = tag if _NAME.fullmatch(tag) else "span"
            names = (name for name in node.attrs if _NAME.fullmatch(name) and name != "xmlns")
            builder.start(tag, {name: legal_text(node.getattr(name) or "") for name in names})
            open_elements.append((node, tag))
            node = node.first_child
            continue
        elif node.type == TEXT:
            builder.data(legal_text(node.text))
        node = node.next
