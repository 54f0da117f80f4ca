"""Find a converter: built in, from a file, from a module, or by entry point."""

import importlib

from docmill import loading
from docmill.convert import content_types as types
from docmill.convert.converter import Converter
from docmill.errors import DocmillError

ENTRY_POINTS = "docmill.converters"
# Named rather than imported, so that a job loads only the libraries that its files need.
BUILT_IN = {
    "xml": ("xml.converter:XmlConverter", [types.XML, types.AXML]),
    "html": ("formats.web_page:PageConverter", [types.HTML]),
    "text": ("formats.plain_text:TextConverter", [types.TEXT]),
    "markdown": ("formats.markdown:MarkdownConverter", [types.MARKDOWN]),
    "csv": ("formats.delimited:DelimitedConverter", [types.CSV, types.TSV]),
    "xlsx": ("formats.workbook:WorkbookConverter", [types.XLSX]),
    "json": ("formats.json_records:JsonConverter", [types.JSON]),
    "jsonl": ("formats.json_records:JsonLinesConverter", [types.JSON_LINES]),
    "pdf": ("formats.pdf:PdfConverter", [types.PDF]),
    "docx": ("formats.office:WordConverter", [types.DOCX]),
    "pptx": ("formats.office:SlidesConverter", [types.PPTX]),
    "odt": ("formats.office:OpenTextConverter", [types.ODT]),
    "decompress": ("formats.archives:Decompressor", [types.GZIP, types.BZIP2, types.XZ]),
    "warc": ("warc.converter:WebArchiveConverter", [types.WARC]),
    "zip": ("formats.archives:ZipConverter", [types.ZIP]),
    "tar": ("formats.archives:TarConverter", [types.TAR]),
}
BUILT_IN_FOR_TYPE = {kind: name for name, (_, kinds) in BUILT_IN.items() for kind in kinds}
ARCHIVES = {"decompress", "warc", "zip", "tar"}


def find_class(plugin: str) -> type[Converter]:
    """`plugin` is a built-in name, FILE.py:CLASS, MODULE:CLASS or the name of an entry point."""
    if plugin in BUILT_IN:
        module, _, name = BUILT_IN[plugin][0].partition(":")
        found = getattr(importlib.import_module(f"docmill.convert.{module}"), name)
    else:
        found = loading.load(plugin, ENTRY_POINTS, BUILT_IN)
    if not (isinstance(found, type) and issubclass(found, Converter)):
        raise DocmillError("it is not a class that extends docmill.plugins.Converter.")
    return found
