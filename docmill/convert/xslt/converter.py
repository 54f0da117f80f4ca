"""A user's stylesheet as a converter."""

from collections import deque
from collections.abc import Iterator, Sequence

from lxml import etree

from docmill import document_xml, xhtml
from docmill.burst import Burst
from docmill.convert import limits
from docmill.convert.content_types import AXML, HTML, XML, canonical
from docmill.convert.converter import Converter, Filtered, Output, Rejected
from docmill.convert.resource import Resource
from docmill.convert.xml.converter import as_original, record_batches
from docmill.convert.xml.entities import Entities
from docmill.convert.xml.reading import XmlReader
from docmill.convert.xslt.ancestors import Ancestors
from docmill.convert.xslt.engine import Engine, Input, StylesheetFailed
from docmill.convert.xslt.files import XSL, StylesheetFiles
from docmill.convert.xslt.written_documents import documents_in
from docmill.errors import DocmillError, UnusableInput, suggestion
from docmill.isolation.guard import guard_series
from docmill.original import Original
from docmill.settings import ConverterSettings, ConvertSettings

type _Record = tuple[int, etree._Element, Input]  # with its number in the file
type _Result = list[etree._Element] | str  # the elements at its top, or its text for `type_out`
type _Transformed = tuple[_Result | Rejected, Input]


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

    def takes_turns(self, resource: Resource) -> bool:
        """Whether it goes record by record."""
        return bool(self.dataset.records) and resource.is_xml_file

    def convert(self, resource: Resource) -> Iterator[Output]:
        if self.takes_turns(resource):
            return self._convert_records(resource)
        return self._convert_whole(resource)

    def _convert_whole(self, resource: Resource) -> Iterator[Output]:
        if resource.is_original:
            resource.rules.append(f"whole file, through {self._name}")
        if resource.content_type == HTML and not resource.document:
            root = xhtml.parse(resource.page)
        else:
            root = self._reader.parse(resource, limits.STYLESHEET_INPUT_BYTES)
        original = self._original(root, resource.url) if resource.is_xml_file else None
        source = Input(resource.url, resource.group_id, resource, original)
        result = self._transform(root, source)
        if _is_empty(result) and not resource.document:
            raise UnusableInput(
                f"the stylesheet {self._name} gave no document for its root, <{root.tag!s}>; "
                "check the names and namespaces that it matches"
            )
        yield from self._outputs(result, source)

    def _convert_records(self, resource: Resource) -> Iterator[Output]:
        name, ancestors = self.dataset.records, Ancestors()
        assert name
        resource.rules.append(f"records: {name}, through {self._name}")
        for run in resource.turns.runs(record_batches(self._reader, resource, name)):
            pending = deque((n, record, self._input(resource, n, record)) for n, record in run)
            while pending:
                # A large result takes long, so it is its burst's last, and keeps the blame.
                with guard_series() as series:
                    outputs = self._read_results(self._transform_burst(pending, ancestors, series))
                yield from outputs

    def _input(self, resource: Resource, number: int, record: etree._Element) -> Input:
        key = self.dataset.key and _key_in(record, self.dataset.key)
        url, group_id = resource.keyed(key) if key else resource.row(number)
        return Input(url, group_id, resource, self._original(record, url))

    def _original(self, record: etree._Element, url: str) -> Original | None:
        return as_original(record, url) if self.dataset.keeps_xml_records else None

    def _transform_burst(
        self, pending: deque[_Record], ancestors: Ancestors, series: guard_series
    ) -> list[_Transformed]:
        results: list[_Transformed] = []
        burst = Burst()
        while pending and not (results and burst.is_over()):
            number, record, source = pending.popleft()
            try:
                series.start((self._name, number))
                results.append((self._transform(ancestors.around(record), source), source))
            except UnusableInput as error:
                results.append((Rejected(source.url, str(error)), source))
        return results

    def _read_results(self, results: list[_Transformed]) -> list[Output]:
        outputs: list[Output] = []
        for result, source in results:
            try:
                outputs += (
                    [result] if isinstance(result, Rejected) else self._outputs(result, source)
                )
            except UnusableInput as error:
                outputs.append(Rejected(source.url, str(error)))
        return outputs

    def _transform(self, root: etree._Element, source: Input) -> _Result:
        try:
            if self._type_out == AXML:
                return self._engine.elements(root, source)
            return self._engine.serialized(root, source)
        except StylesheetFailed as error:
            raise UnusableInput(f"the stylesheet {self._name} failed on it: {error}") from error

    def _outputs(self, result: _Result, source: Input) -> Sequence[Output]:
        if not isinstance(result, str):
            return documents_in(result, source, self._name) or [Filtered(source.url)]
        if _is_empty(result):
            return [Filtered(source.url)]
        derived = source.resource.derive(result, self._type_out, source.url)
        derived.group_id = source.group_id
        return [derived]


def _is_empty(result: _Result) -> bool:
    return not (result.strip() if isinstance(result, str) else result)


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
