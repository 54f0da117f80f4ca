"""The built-in XML converter: decides what one document is, and streams them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice, repeat
from typing import Any

from lxml import etree

from docmill.convert import limits
from docmill.convert.content_types import XML
from docmill.convert.converter import Converter, Filtered, Output
from docmill.convert.resource import Resource
from docmill.convert.xml import axml_input, presets
from docmill.convert.xml.child_limit import ChildLimit
from docmill.convert.xml.entities import Entities
from docmill.convert.xml.fields import holds_prose, local_name, record_fields
from docmill.convert.xml.reading import XmlReader
from docmill.document import Document, Field
from docmill.document_xml import DECLARATION
from docmill.errors import UnusableInput
from docmill.original import NAME_FINDER, Original

type Selection = Callable[[XmlReader], Iterable[etree._Element | str]]
_CHILDREN_SAMPLED = 200
_OPENING_TAGS = 3
_ROOT_AS_DOCUMENT = "root-element-as-document"


class XmlConverter(Converter):
    parameters = ("records", _ROOT_AS_DOCUMENT)

    def configure(self, params: Mapping[str, str]) -> None:
        super().configure(params)
        self._root_as_document = self.flag(_ROOT_AS_DOCUMENT)
        self._records = params.get("records", self.dataset.records)
        entities = Entities(self.dataset.dtds, self.dataset.catalogs)
        self._reader = XmlReader(entities)
        self._faithful_reader = XmlReader(entities, keeps_comments=True)

    def convert(self, resource: Resource) -> Iterable[Output]:
        if self._root_as_document is not None:
            return self._root(resource) if self._root_as_document else self._children(resource)
        opening = self._reader.opening(resource, _OPENING_TAGS)
        if axml_input.is_axml(opening):
            resource.rules.append("AXML")
            return axml_input.read(resource, self._reader)
        if self._records:
            resource.rules.append(f"records: {self._records}")
            name = self._records
            return self._as_rows(
                resource, lambda reader: chain.from_iterable(record_batches(reader, resource, name))
            )
        if preset := presets.recognize(opening):
            return self._with_preset(resource, preset, opening[0])
        children = islice(_children_of(self._reader, resource), _CHILDREN_SAMPLED)
        return self._children(resource) if _are_records(children) else self._root(resource)

    def _root(self, resource: Resource) -> Iterator[Document]:
        resource.rules.append("root element")
        [(root, kept)] = self._read(
            lambda reader: [reader.parse(resource, limits.WHOLE_FILE_BYTES)]
        )
        if self._root_as_document is None:
            resource.rules += _advice(root)
        yield _document(record_fields(root), resource.url, resource.group_id, kept)

    def _children(self, resource: Resource) -> Iterator[Document]:
        resource.rules.append("children of the root")
        return self._as_rows(resource, lambda reader: _children_of(reader, resource), advises=True)

    def _as_rows(
        self, resource: Resource, select: Selection, advises: bool = False
    ) -> Iterator[Document]:
        number, advice = 0, []
        for number, (record, kept) in enumerate(self._read(select), 1):
            if advises and number == 1 and not isinstance(record, str):
                advice = _advice(record)
            fields = [Field("body", record)] if isinstance(record, str) else record_fields(record)
            yield _document(fields, *resource.row(number), kept)
        if number == 1:
            resource.rules += advice

    def _with_preset(
        self, resource: Resource, preset: presets.Preset, root: etree._Element
    ) -> Iterator[Output]:
        resource.rules.append(f"preset: {preset.name}")
        is_alone = etree.QName(root).localname in preset.records
        records = self._read(lambda reader: reader.named_records(resource, *preset.records))
        number = 0
        for number, (record, kept) in enumerate(records, 1):
            url, group_id = (resource.url, resource.group_id) if is_alone else resource.row(number)
            fields = preset.fields(record)
            yield _document(fields, url, group_id, kept) if fields else Filtered(url)
        if not number:
            raise UnusableInput(f"it is {preset.name} with no <{preset.records[0]}>")

    def _read(self, select: Selection) -> Iterator[tuple[Any, Any]]:
        """Each record and, if later stages want it, the same record with its comments."""
        kept = select(self._faithful_reader) if self.dataset.keeps_xml_records else repeat(None)
        for record, twin in zip(select(self._reader), kept, strict=False):
            if not isinstance(record, str):  # names that were exported earlier are not its text
                etree.strip_elements(record, f"{{*}}{NAME_FINDER}", with_tail=False)
            yield record, twin


def _children_of(reader: XmlReader, resource: Resource) -> Iterator[etree._Element | str]:
    """The same sequence from both readers: no comments, and no second piece of a text."""
    is_text = False
    limit = ChildLimit(resource)
    for child in reader.root_children(limit.resource):
        limit.start_next()
        if isinstance(child, str):
            if not is_text:
                yield child
            is_text = True
        elif isinstance(child.tag, str) and child.tag.rpartition("}")[2] != NAME_FINDER:
            is_text = False
            yield child


def _document(fields: list[Field], url: str, group_id: str, record: Any) -> Document:
    original = None if record is None or isinstance(record, str) else as_original(record, url)
    return Document(fields, url, group_id, original=original)


def as_original(record: etree._Element, url: str) -> Original:
    """A root keeps the comments and processing instructions around it."""
    nodes = [record]
    if record.getparent() is None:
        nodes = [
            *reversed(list(record.itersiblings(preceding=True))),
            record,
            *record.itersiblings(),
        ]
    written = (etree.tostring(node, encoding="utf-8", with_tail=False) for node in nodes)
    return Original(url, XML, DECLARATION + b"".join(written))


def record_batches(
    reader: XmlReader, resource: Resource, name: str
) -> Iterator[list[etree._Element]]:
    batch = None
    for batch in reader.record_batches(resource, name):
        yield batch
    if batch is None:
        raise UnusableInput(f"it has no <{name}> element, which the setting 'records' asks for")


def _advice(document: etree._Element) -> list[str]:
    """For the summary, where the bulk of a file's only document is a list of records."""
    node = document
    while not holds_prose(node):
        children = node[:_CHILDREN_SAMPLED]
        if len(children) > 1 and _are_records(children):
            [(name, _)] = Counter(map(local_name, children)).most_common(1)
            return [f"one document; 'records: {name}' would give one for each <{name}>"]
        node = max(children, key=len)
    return []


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
