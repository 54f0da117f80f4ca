"""A web page as an XML tree: what a browser builds, without namespaces."""

from typing import Any

from lxml import etree
from resiliparse.parse.html import ELEMENT, TEXT, HTMLTree

from docmill.document_xml import legal_text
from docmill.html_markup import as_xml, is_attribute, xml_tag

_PARSER = etree.XMLParser(huge_tree=True, collect_ids=False, remove_pis=True)


def parse(html: str) -> etree._Element:
    page: Any
    try:
        page = HTMLTree.parse(html)
    except UnicodeEncodeError:  # half a surrogate pair, as a script can leave in a page
        page = HTMLTree.parse(legal_text(html))
    node = page.document.query_selector("html")
    root = _from_markup(node)
    return from_node(node) if root is None else root


def _from_markup(node: Any) -> etree._Element | None:
    """Several times as fast as visiting each node. None where the markup is ambiguous."""
    try:
        root = etree.fromstring(as_xml(node.html), _PARSER)
    except etree.XMLSyntaxError:
        return None
    for template in list(root.iter("template")):  # whose content is not part of the page
        if next(template.iterancestors("svg", "math"), None) is not None:
            return None
        template.text, template[:] = None, []
    text = etree.tostring(root, method="text", encoding="unicode")
    return root if text == node.text or text == legal_text(node.text) else None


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
            tag, names = xml_tag(node.tag), filter(is_attribute, node.attrs)
            builder.start(tag, {name: legal_text(node.getattr(name) or "") for name in names})
            open_elements.append((node, tag))
            node = node.first_child
            continue
        elif node.type == TEXT:
            builder.data(legal_text(node.text))
        node = node.next
