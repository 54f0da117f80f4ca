"""The built-in XML converter: decides what one document is, and streams them."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from lxml import etree

from docmill.convert import xml_reading
from docmill.convert.converter import XML, Converter, Resource
from docmill.convert.xml_fields import holds_prose, record_fields
from docmill.document import Document, Field

_CHILDREN_SAMPLED = 200


class XmlConverter(Converter):
    content_types = (XML,)

    def __init__(self, records: str | None = None) -> None:
        self._records = records

    def convert(self, resource: Resource) -> Iterator[Document]:
        records: Iterator[etree._Element | str]
        if self._records:
            resource.record_rule = f"records: {self._records}"
            records = xml_reading.named_records(resource, self._records)
        elif _children_are_records(resource):
            resource.record_rule = "children of the root"
            records = xml_reading.root_children(resource)
        else:
            resource.record_rule = "root element"
            tree = xml_reading.parse(resource)
            etree.strip_tags(tree, etree.Comment, etree.ProcessingInstruction)
            yield Document(record_fields(tree.getroot()))
            return
        for number, record in enumerate(records, 1):
            fields = [Field("body", record)] if isinstance(record, str) else record_fields(record)
            yield Document(fields, *resource.row(number))


def _children_are_records(resource: Resource) -> bool:
    """Whether most of the root's children are structured and repeated, or one stands alone."""
    children = 0
    containers = 0
    structured: Counter[object] = Counter()
    for child in islice(xml_reading.root_children(resource), _CHILDREN_SAMPLED):
        if isinstance(child, str):
            return False
        children += 1
        is_container = not holds_prose(child) or bool(child.attrib and not child.text)
        containers += is_container
        structured[child.tag] += is_container or bool(child.attrib)
    if children == 1:
        return containers == 1
    return 2 * sum(count for count in structured.values() if count > 1) > children
