"""Find a converter: built in, from a file, from a module, or by entry point."""

import importlib
import importlib.util
import sys
from importlib.metadata import entry_points
from pathlib import Path

from docmill.convert import content_types as types
from docmill.convert.converter import Converter
from docmill.digests import digest
from docmill.errors import DocmillError, suggestion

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
    "zip": ("formats.archives:ZipConverter", [types.ZIP]),
    "tar": ("formats.archives:TarConverter", [types.TAR]),
}
BUILT_IN_FOR_TYPE = {kind: name for name, (_, kinds) in BUILT_IN.items() for kind in kinds}
ARCHIVES = {"decompress", "zip", "tar"}


def find_class(plugin: str) -> type[Converter]:
    """`plugin` is a built-in name, FILE.py:CLASS, MODULE:CLASS or the name of an entry point."""
    if plugin in BUILT_IN:
        plugin = f"docmill.convert.{BUILT_IN[plugin][0]}"
    elif ":" not in plugin:
        installed = {point.name: point.value for point in entry_points(group=ENTRY_POINTS)}
        if plugin not in installed:
            advice = (
                f"Write {plugin}:ClassName."
                if plugin.endswith(".py")
                else suggestion(plugin, BUILT_IN | installed)
            )
            raise DocmillError(f"there is no such converter. {advice}")
        plugin = installed[plugin]
    place, _, name = plugin.rpartition(":")
    module = _run_file(Path(place)) if place.endswith(".py") else importlib.import_module(place)
    found = getattr(module, name, None)
    if not (isinstance(found, type) and issubclass(found, Converter)):
        raise DocmillError(f"{place} has no class {name} that extends docmill.plugins.Converter.")
    return found


def _run_file(path: Path) -> object:
    name = f"docmill_plugin_{digest(str(path.absolute()))}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader  # true of every path that ends in .py
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    if (folder := str(path.absolute().parent)) not in sys.path:
        sys.path.append(folder)  # so that it can import its neighbours
    spec.loader.exec_module(module)
    return module
