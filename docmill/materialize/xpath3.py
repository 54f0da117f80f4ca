"""XPath 3.1 on Saxon, for what XPath 1.0 cannot say."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from lxml import etree
from saxonche import PySaxonApiError, PySaxonProcessor

from docmill.materialize.rules import Token
from docmill.materialize.xpath import Row, with_variables

_XSL = "http://www.w3.org/1999/XSL/Transform"
_FUNCTIONS = "http://www.w3.org/2005/xpath-functions"
_NAMESPACES = {
    "xs": "http://www.w3.org/2001/XMLSchema",
    "fn": _FUNCTIONS,
    **{name: f"{_FUNCTIONS}/{name}" for name in ("array", "map", "math")},
}


@cache
def _saxon() -> Any:
    """It opens no file or URL, so that a document's text cannot choose one."""
    saxon = PySaxonProcessor(license=False)
    saxon.set_configuration_property(
        "http://saxon.sf.net/feature/allow-external-functions", "false"
    )
    saxon.set_configuration_property("http://saxon.sf.net/feature/allowedProtocols", "")
    return saxon


class SaxonRowReader:
    """One compiled query gives all rows of a tree, as JSON."""

    def __init__(self, iterator: str, paths: Sequence[str], prefixes: Mapping[str, str]) -> None:
        cells = ", ".join(f"array {{ ({with_variables(path)}) ! string()[.] }}" for path in paths)
        rows = f"array {{ ({with_variables(iterator)}) ! [{cells}] }}"
        declared = {name: iri for name, iri in prefixes.items() if name not in ("", "xml") and iri}
        nsmap: Any = _NAMESPACES | declared | {"xsl": _XSL}
        sheet = etree.Element(f"{{{_XSL}}}stylesheet", version="3.0", nsmap=nsmap)
        for token in Token:
            etree.SubElement(sheet, f"{{{_XSL}}}param", name=token)
        etree.SubElement(sheet, f"{{{_XSL}}}output", method="json")
        template = etree.SubElement(sheet, f"{{{_XSL}}}template", match="/")
        etree.SubElement(template, f"{{{_XSL}}}sequence", select=f"*/({rows})")
        text = etree.tostring(sheet, encoding="unicode")
        self._query = (
            _saxon()
            .new_xslt30_processor()
            .compile_stylesheet(stylesheet_text=text, encoding="utf-8")
        )

    def read(self, root: etree._Element, url: str, document_id: str) -> list[Row]:
        for token, value in ((Token.URL, url), (Token.ID, document_id)):
            self._query.set_parameter(
                str(token), _saxon().make_string_value(value, encoding="utf-8")
            )
        try:
            markup = etree.tostring(root, encoding="unicode", with_tail=False)
            tree = _saxon().parse_xml(xml_text=markup, encoding="utf-8")
            rows = self._query.apply_templates_returning_string(xdm_value=tree)
        except PySaxonApiError as error:
            raise etree.XPathEvalError(_cause(error)) from error
        return list(map(tuple, json.loads(rows)))


def problem_with(path: str, prefixes: Mapping[str, str]) -> str:
    try:
        SaxonRowReader(".", [path], prefixes)
    except PySaxonApiError as error:
        return _cause(error)
    return ""


def _cause(error: Exception) -> str:
    """Without its first line, which quotes the generated query."""
    lines = str(error).strip().splitlines()
    return " ".join(" ".join(lines[1:] or lines).split())
