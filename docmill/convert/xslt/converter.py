"""A user's stylesheet as a converter."""

from collections.abc import Iterable, Iterator
from itertools import starmap
from time import monotonic

from lxml import etree

from docmill import document_xml, xhtml
from docmill.convert import limits
from docmill.convert.content_types import AXML, HTML, XML, canonical
from docmill.convert.converter import Converter, Filtered, Output, Rejected
from docmill.convert.resource import Resource
from docmill.convert.xml.converter import as_original, named_records
from docmill.convert.xml.entities import Entities
from docmill.convert.xml.reading import XmlReader
from docmill.convert.xslt.ancestors import Ancestors
from docmill.convert.xslt.engine import Engine, Input, StylesheetFailed
from docmill.convert.xslt.files import XSL, StylesheetFiles
from docmill.document import Document
from docmill.errors import DocmillError, UnusableInput, suggestion
from docmill.isolation.guard import guard
from docmill.original import Original
from docmill.settings import ConverterSettings, ConvertSettings

_BURST_SECONDS = 0.01  # too short for what is held to fill memory


class StylesheetConverter(Converter):
    content_types = (XML,)

    def __init__(self, own: ConverterSettings, dataset: ConvertSettings) -> None:
        assert own.xslt
        files = StylesheetFiles(own.xslt)
        _check_params(own, files)
        self.dataset = dataset
        self._name = own.xslt.name
        self._type_out = canonical(own.type_out)
        self._engine = _engine(files, own)
        self._reader = XmlReader(
            Entities(dataset.dtds, dataset.catalogs),
            keeps_comments=True,
            adds_defaults=True,
            collects_ids=files.calls_id,
        )

    def convert(self, resource: Resource) -> Iterator[Output]:
        if self.dataset.records and resource.is_xml_file:
            return self._convert_records(resource, self.dataset.records)
        return self._convert_whole(resource)

    def _convert_whole(self, resource: Resource) -> Iterator[Output]:
        if resource.is_original:
            resource.rules.append(f"whole file, through {self._name}")
        if resource.content_type == HTML and not resource.document:
            root = xhtml.parse(resource.page)
        else:
            root = self._reader.parse(resource, limits.STYLESHEET_INPUT_BYTES)
        source = Input(root, resource.url, resource.group_id, resource)
        original = self._original(root, resource.url) if resource.is_xml_file else None
        outputs = self._apply(source, original)
        if outputs is None and not resource.document:
            raise UnusableInput(
                f"the stylesheet {self._name} gave no document for its root, <{root.tag!s}>; "
                "check the names and namespaces that it matches"
            )
        yield from outputs or [Filtered(resource.url)]

    def _convert_records(self, resource: Resource, name: str) -> Iterator[Output]:
        resource.rules.append(f"records: {name}, through {self._name}")
        ancestors = Ancestors()

        def outputs_of(number: int, record: etree._Element) -> list[Output]:
            key = self.dataset.key and _key_in(record, self.dataset.key)
            url, group_id = resource.keyed(key) if key else resource.row(number)
            try:
                with guard((self._name, number)):
                    original = self._original(record, url)  # first, since moving it may alter it
                    source = Input(ancestors.around(record), url, group_id, resource)
                    return self._apply(source, original) or [Filtered(url)]
            except UnusableInput as error:
                return [Rejected(url, str(error))]

        for run in resource.turns.runs(named_records(self._reader, resource, name)):
            yield from _in_bursts(starmap(outputs_of, run))

    def _original(self, record: etree._Element, url: str) -> Original | None:
        return as_original(record, url) if self.dataset.keeps_xml_records else None

    def _apply(self, source: Input, original: Original | None) -> list[Output] | None:
        """None if the stylesheet wrote no element at all."""
        try:
            if self._type_out != AXML:
                text = self._engine.serialized(source)
                result = source.resource.derive(text, self._type_out, source.url)
                result.group_id = source.group_id
                return [result] if text.strip() else None
            tops = self._engine.elements(source)
        except StylesheetFailed as error:
            raise UnusableInput(f"the stylesheet {self._name} failed on it: {error}") from error
        if not tops:
            return None
        elements = [own for top in tops for own in (top[:] if top.tag == "documentList" else [top])]
        return [
            self._document(own, source, original) for own in elements if isinstance(own.tag, str)
        ]

    def _document(
        self, element: etree._Element, source: Input, original: Original | None
    ) -> Document:
        if element.tag != "document":
            raise UnusableInput(
                f"the stylesheet {self._name} wrote <{element.tag!s}> where <document> or "
                "<documentList> must stand; for other output, set type_out"
            )
        document = document_xml.from_element(element)
        if len(element) != len(document.fields) or not document.fields:
            self._check_nothing_is_lost(element)
        document.url = document.url or source.url
        document.group_id = document.group_id or source.group_id
        document.original = original
        return document

    def _check_nothing_is_lost(self, document: etree._Element) -> None:
        strays = [f"<{own.tag!s}>" for own in document.iterchildren("*") if own.tag != "content"]
        if not strays and document.find("content") is None and document.xpath("normalize-space()"):
            strays = ["bare text"]
        if strays:
            raise UnusableInput(
                f"the stylesheet {self._name} wrote {strays[0]} in a <document>, "
                'which holds only <content name="..."> elements'
            )


def _in_bursts(results: Iterable[list[Output]]) -> Iterator[Output]:
    """Writing after each record would push the engine out of the CPU's caches, and cost a tenth."""
    held, until = list[Output](), monotonic() + _BURST_SECONDS
    for outputs in results:
        held += outputs
        if monotonic() > until:
            yield from held
            held, until = [], monotonic() + _BURST_SECONDS
    yield from held


def _engine(files: StylesheetFiles, own: ConverterSettings) -> Engine:
    if files.version >= 2:
        from docmill.convert.xslt.saxon import Saxon

        return Saxon(files, own.params)
    from docmill.convert.xslt.libxslt import Libxslt

    return Libxslt(files, own.params)


def _check_params(own: ConverterSettings, files: StylesheetFiles) -> None:
    """An unused parameter does no harm, unless it is a near miss for one that is left unset."""
    declared = {
        param.get("name", "")
        for root in files.modules.values()
        for param in root.iterchildren(f"{{{XSL}}}param")
    }
    for name in own.params.keys() - declared:
        if (advice := suggestion(name, declared - own.params.keys())).startswith("Did you mean"):
            raise DocmillError(f"The stylesheet {own.xslt} has no parameter '{name}'. {advice}")


def _key_in(record: etree._Element, key: str) -> str:
    """The key, if the record has an attribute or a child of its name."""
    children = (child for child in record.iterchildren("*") if etree.QName(child).localname == key)
    texts = map(document_xml.string_value, children)
    return (dict(record.attrib).get(key.removeprefix("@")) or next(texts, "")).strip()
