"""Users' XSLT 1.0 stylesheets, on libxslt."""

import copy
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from docmill import document_xml, xhtml
from docmill.convert import content_types, xml_reading
from docmill.convert.converter import HTML, XML, Converter, Resource
from docmill.convert.stylesheet_files import local_path, named_files, parse_module
from docmill.document import Document
from docmill.errors import DocmillError, UnusableInput, suggestion
from docmill.settings import ConverterSettings

AMA = "xalan://com.ibm.es.ama.zing.converter.converters.xslt.AmaExtensions"
_READ_ONLY = etree.XSLTAccessControl(
    write_file=False, create_dir=False, read_network=False, write_network=False
)


class StylesheetConverter(Converter):
    def __init__(self, settings: ConverterSettings, records: str | None = None) -> None:
        self.content_types = tuple(map(content_types.canonical, settings.type_in))
        for unreadable in set(self.content_types) - {XML, HTML}:
            raise DocmillError(
                f"The stylesheet {settings.xslt} cannot take '{unreadable}'. "
                + suggestion(unreadable, [XML, HTML])
            )
        self._name = settings.xslt.name
        self._records = records
        self._params = {name: etree.XSLT.strparam(value) for name, value in settings.params.items()}
        self._url = self._group_id = ""
        self._transform = self._compile(settings.xslt)

    def _compile(self, path: Path) -> etree.XSLT:
        parser = etree.XMLParser()
        parser.resolvers.add(_NamedFilesOnly(named_files(path)))
        module = parse_module(path, parser)
        functions: Any = {
            (AMA, "documentUrl"): lambda _: self._url,
            (AMA, "documentGroupId"): lambda _: self._group_id,
        }
        try:
            return etree.XSLT(module, extensions=functions, access_control=_READ_ONLY)
        except etree.XSLTParseError as error:
            raise DocmillError(f"The stylesheet {path} does not compile: {error}") from error

    def convert(self, resource: Resource) -> Iterator[Document]:
        if self._records and resource.content_type == XML:
            resource.record_rule = f"records: {self._records}, through {self._name}"
            records = xml_reading.named_records(resource, self._records)
            for number, record in enumerate(records, 1):
                yield from self._apply(_inside_ancestors(record), *resource.row(number))
        else:
            resource.record_rule = f"whole file, through {self._name}"
            is_page = resource.content_type == HTML
            tree = xhtml.parse(resource.page) if is_page else xml_reading.parse(resource).getroot()
            yield from self._apply(tree, resource.url, resource.group_id)

    def _apply(self, root: etree._Element, url: str, group_id: str) -> Iterator[Document]:
        self._url, self._group_id = url, group_id
        try:
            result = self._transform(root.getroottree(), **self._params)  # type: ignore[arg-type]
        except etree.XSLTApplyError as error:
            raise UnusableInput(f"the stylesheet {self._name} failed on it: {error}") from error
        first = result.getroot()
        for top in [] if first is None else [first, *first.itersiblings("*")]:
            if top.tag not in ("document", "documentList"):
                raise UnusableInput(
                    f"the stylesheet {self._name} wrote <{top.tag!s}> "
                    "where <document> or <documentList> must stand"
                )
            for element in top.iter("document"):
                document = document_xml.from_element(element)
                yield Document(document.fields, document.url or url, document.group_id or group_id)


def _inside_ancestors(record: etree._Element) -> etree._Element:
    """A tree of its own, with the record inside copies of its ancestors' tags."""
    tree = copy.deepcopy(record)
    tree.tail = None
    for ancestor in record.iterancestors():
        shell = etree.Element(ancestor.tag, dict(ancestor.attrib), ancestor.nsmap)
        shell.append(tree)
        tree = shell
    return tree


class _NamedFilesOnly(etree.Resolver):
    """Keeps `document(@href)` from reading a file that an input chose."""

    def __init__(self, allowed: list[Path]) -> None:
        self._allowed = allowed

    def resolve(self, url: str | None, public_id: str | None, context: Any, /) -> Any:
        path = local_path(url or "")
        if path is None or path not in self._allowed:
            raise UnusableInput(f"a stylesheet may read only files that it names itself, not {url}")
        return self.resolve_string(path.read_bytes(), context, base_url=path.as_uri())
