"""XSLT 2.0 and 3.0 on Saxon.

Saxon never opens a file while it runs. lxml parses the input, and the tables that a stylesheet
names are read beforehand and passed as parameters.
"""

import copy
import re
import tempfile
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from lxml import etree
from saxonche import PySaxonApiError, PySaxonProcessor

from docmill.convert.axml import metadata_xml
from docmill.convert.xslt.engine import Input, StylesheetFailed
from docmill.convert.xslt.files import INCLUDES, StylesheetFiles, locate, replace_lookups, table_of
from docmill.convert.xslt.names import expand
from docmill.errors import DocmillError

_FEATURE = "http://saxon.sf.net/feature/"
_WRAPPER = Path(__file__).with_name("saxon_wrapper.xsl").read_text("utf-8")
_FROM_TEXT = {
    "document": "{}",
    "doc": "{}",
    "json-doc": "parse-json({})",
    "unparsed-text": "{}",
    "unparsed-text-lines": r"tokenize({}, '\r\n|\r|\n')[position() lt last() or .]",
}
_UNREADABLE = (etree.XMLSyntaxError, UnicodeError, LookupError)
_RESULT_PARSER = etree.XMLParser(huge_tree=True)


class Saxon:
    def __init__(self, files: StylesheetFiles, params: Mapping[str, str]) -> None:
        self._saxon = PySaxonProcessor(license=False)
        # This also turns off xsl:result-document and environment-variable().
        self._saxon.set_configuration_property(f"{_FEATURE}allow-external-functions", "false")
        self._saxon.set_configuration_property(f"{_FEATURE}allowedProtocols", "file")
        self._mode = _default_mode(files.modules[files.main])
        self._executable = self._compile(files.main, {})  # errors name the user's own lines
        if files.tables:
            self._executable = self._compile_with_tables(files)
        self._saxon.set_configuration_property(f"{_FEATURE}allowedProtocols", "")
        self._executable.set_save_xsl_message(True)
        self._executable.set_property("!encoding", "utf-8")
        self._executable.set_property("!omit-xml-declaration", "yes")
        for name, value in params.items():
            # Untyped, so that it converts to whatever type the parameter declares.
            self._executable.set_parameter(
                name, self._saxon.make_atomic_value("untypedAtomic", value, encoding="utf-8")
            )

    def _compile(self, main: Path, tables: Mapping[str, str]) -> Any:
        compiler = self._saxon.new_xslt30_processor()
        try:
            wrapper = _WRAPPER.format(
                main=main.as_uri(), mode=self._mode, tables="".join(tables.values())
            )
            return compiler.compile_stylesheet(stylesheet_text=wrapper, encoding="utf-8")
        except PySaxonApiError as error:
            cause = _one_line(error).replace(" External function calls have been disabled", "")
            raise DocmillError(f"The stylesheet {main} does not compile: {cause}") from error

    def _compile_with_tables(self, files: StylesheetFiles) -> Any:
        """Compile copies of the modules, in which each `doc('codes.xml')` is a variable."""
        variables: dict[str, str] = {}
        values: dict[str, Any] = {}
        names: dict[tuple[Path, str, str | None], str] = {}

        def variable(module: Path, element: etree._Element, lookup: re.Match[str]) -> str:
            path, function = table_of(lookup, module, element), lookup["function"]
            if path is None or function.endswith("-available"):
                return "true()" if path and _is_readable(path, lookup) else "false()"
            try:
                content = _read(path, lookup)
            except _UNREADABLE as error:
                raise DocmillError(
                    f"{module}, line {element.sourceline}: {lookup['href']} cannot be read: {error}"
                ) from error
            name = names.setdefault(
                (path, function, lookup["second"]), f"docmill-table-{len(names)}"
            )
            select = _FROM_TEXT[function].format(f"${name}-read")
            variables[name] = (
                f'<xsl:param name="{name}-read"/><xsl:variable name="{name}" select="{select}"/>'
            )
            values[f"{name}-read"] = (
                self._string(content) if isinstance(content, str) else self._node(content)
            )
            if function == "json-doc" and lookup["second"]:
                return f"parse-json(${name}-read, {lookup['second']})"
            return f"${name}"

        with tempfile.TemporaryDirectory() as folder:
            copies = {
                module: Path(folder, f"{n}-{module.name}") for n, module in enumerate(files.modules)
            }
            for module, original in files.modules.items():
                root = copy.deepcopy(original)
                for element in root.iter("*"):
                    replace_lookups(element, partial(variable, module, element))
                    if element.tag in INCLUDES:
                        element.set(
                            "href",
                            copies[locate(element.get("href", ""), module, element)].as_uri(),
                        )
                copies[module].write_bytes(etree.tostring(root))
            executable = self._compile(copies[files.main], variables)
        for name, value in values.items():
            executable.set_parameter(name, value)
        return executable

    def elements(self, root: etree._Element, source: Input) -> list[etree._Element]:
        self._executable.set_property("!method", "xml")
        self._executable.set_property("!indent", "no")
        result = re.sub(r"^\s*<!DOCTYPE[^>]*>", "", self.serialized(root, source))
        return list(
            etree.fromstring(f"<result>{result}</result>", _RESULT_PARSER).iterchildren("*")
        )

    def serialized(self, root: etree._Element, source: Input) -> str:
        metadata = b"".join(
            metadata_xml(source.resource, kind) for kind in source.resource.metadata
        )
        context = {"url": source.url, "group-id": source.group_id, "metadata": metadata.decode()}
        for name, value in context.items():
            self._executable.set_parameter(f"docmill-{name}", self._string(value))
        self._executable.clear_xsl_messages()
        try:
            node = self._node(root)
            self._executable.set_global_context_item(xdm_item=node)
            self._executable.set_initial_match_selection(xdm_value=node)
            return str(self._executable.apply_templates_returning_string(encoding="utf-8") or "")
        except PySaxonApiError as error:
            messages = self._executable.get_xsl_messages() or []
            last = [message.string_value for message in messages][-1:]
            raise StylesheetFailed(": ".join([_one_line(error), *last])) from error

    def _node(self, root: etree._Element) -> Any:
        return self._saxon.parse_xml(
            xml_text=etree.tostring(root, encoding="unicode"), encoding="utf-8"
        )

    def _string(self, text: str) -> Any:
        return self._saxon.make_string_value(text, encoding="utf-8")


def _default_mode(main: etree._Element) -> str:
    """The wrapper needs it, since a run starts in the default mode of the outermost module."""
    mode = main.get("default-mode", "#unnamed").strip()
    if ":" in mode and not mode.startswith("Q{"):
        namespace, local = expand(mode, main)
        mode = f"Q{{{namespace}}}{local}"
    return escape(mode)


def _read(path: Path, lookup: re.Match[str]) -> etree._Element | str:
    if lookup["function"].startswith("doc"):
        return etree.fromstring(path.read_bytes())
    encoding = lookup["second"] if lookup["function"].startswith("unparsed-text") else None
    if encoding and not encoding.strip().startswith(("'", '"')):
        raise LookupError("its encoding must be written literally")
    return path.read_text((encoding or "utf-8").strip("'\" ")).removeprefix("\ufeff")


def _is_readable(path: Path, lookup: re.Match[str]) -> bool:
    try:
        _read(path, lookup)
    except _UNREADABLE:
        return False
    return True


def _one_line(error: Exception) -> str:
    return " ".join(str(error).split())
