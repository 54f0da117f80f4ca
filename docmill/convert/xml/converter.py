"""The built-in XML converter: decides what one document is, and streams them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from lxml import etree

from docmill.convert import limits
from docmill.convert.converter import Converter, Filtered, Output
from docmill.convert.resource import Resource
from docmill.convert.xml import axml_input, presets
from docmill.convert.xml.entities import Entities
from docmill.convert.xml.fields import holds_prose, record_fields
from docmill.convert.xml.reading import XmlReader
from docmill.document import Document, Field
from docmill.errors import UnusableInput

_CHILDREN_SAMPLED = 200
_OPENING_TAGS = 3
_ROOT_AS_DOCUMENT = "root-element-as-document"


class XmlConverter(Converter):
    parameters = ("records", _ROOT_AS_DOCUMENT)

    def configure(self, params: Mapping[str, str]) -> None:
        super().configure(params)
        self._root_as_document = self.flag(_ROOT_AS_DOCUMENT)
        self._records = params.get("records", self.dataset.records)
        self._reader = XmlReader(Entities(self.dataset.dtds, self.dataset.catalogs))

    def convert(self, resource: Resource) -> Iterable[Output]:
        if self._root_as_document is not None:
            return self._root(resource) if self._root_as_document else self._children(resource)
        opening = [
            element for _, element in islice(self._reader.events(resource, "start"), _OPENING_TAGS)
        ]
        if axml_input.is_axml(opening):
            resource.rules.append("AXML")
            return axml_input.read(resource, self._reader)
        if self._records:
            resource.rules.append(f"records: {self._records}")
            return _as_rows(resource, named_records(self._reader, resource, self._records))
        if preset := presets.recognize(opening):
            return self._with_preset(resource, preset, opening[0])
        children = islice(self._reader.root_children(resource), _CHILDREN_SAMPLED)
        return self._children(resource) if _are_records(children) else self._root(resource)

    def _root(self, resource: Resource) -> Iterator[Document]:
        resource.rules.append("root element")
        yield Document(record_fields(self._reader.parse(resource, limits.WHOLE_FILE_BYTES)))

    def _children(self, resource: Resource) -> Iterator[Document]:
        resource.rules.append("children of the root")
        return _as_rows(resource, self._reader.root_children(resource))

    def _with_preset(
        self, resource: Resource, preset: presets.Preset, root: etree._Element
    ) -> Iterator[Output]:
        resource.rules.append(f"preset: {preset.name}")
        is_alone = etree.QName(root).localname in preset.records
        number = 0
        for number, record in enumerate(self._reader.named_records(resource, *preset.records), 1):
            url, group_id = (resource.url, resource.group_id) if is_alone else resource.row(number)
            fields = preset.fields(record)
            yield Document(fields, url, group_id) if fields else Filtered(url)
        if not number:
            raise UnusableInput(f"it is {preset.name} with no <{preset.records[0]}>")


def named_records(reader: XmlReader, resource: Resource, name: str) -> Iterator[etree._Element]:
    record = None
    for record in reader.named_records(resource, name):
        yield record
    if record is None:
        raise UnusableInput(f"it has no <{name}> element, which the setting 'records' asks for")


def _as_rows(resource: Resource, records: Iterable[etree._Element | str]) -> Iterator[Document]:
    for number, record in enumerate(records, 1):
        fields = [Field("body", record)] if isinstance(record, str) else record_fields(record)
        yield Document(fields, *resource.row(number))


def _are_records(children: Iterable[etree._Element | str]) -> bool:
    """Whether most are structured and repeated, or a structured one stands alone."""
    count = containers = 0
    structured: Counter[object] = Counter()
    for child in children:
        if isinstance(child, str):
            return False
        count += 1
        is_container = not holds_prose(child) or bool(child.attrib and not child.text)
        containers += is_container
        structured[child.tag] += is_container or bool(child.attrib)
    if count == 1:
        return containers == 1
    return 2 * sum(repeats for repeats in structured.values() if repeats > 1) > count
