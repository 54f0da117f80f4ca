"""XPath 3.1 on Saxon, for what XPath 1.0 cannot say."""

import json
from collections.abc import Collection, Mapping, Sequence
from functools import cache, partial
from itertools import batched
from typing import Any

from lxml import etree
from saxonche import PySaxonApiError, PySaxonProcessor

from docmill.materialize.cells import FailedCell, Row
from docmill.materialize.rules import Token
from docmill.materialize.xpath_rewriting import replace_paths_from_above, with_variables

_XSL = "http://www.w3.org/1999/XSL/Transform"
_FUNCTIONS = "http://www.w3.org/2005/xpath-functions"
_REASON = "string(($Q{http://www.w3.org/2005/xqt-errors}description, 'it failed')[1])"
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

    def __init__(
        self,
        iterator: str,
        paths: Sequence[str],
        prefixes: Mapping[str, str],
        older: Collection[str] = (),
    ) -> None:
        """Those in `older` are XPath 1.0, and keep its rules for casts and for several nodes."""

        def version(path: str) -> str:
            return "1.0" if path in older else "3.0"

        declared = {name: iri for name, iri in prefixes.items() if name not in ("", "xml") and iri}
        nsmap: Any = _NAMESPACES | declared | {"xsl": _XSL}
        sheet = etree.Element(f"{{{_XSL}}}stylesheet", version="3.0", nsmap=nsmap)
        for token in Token:
            _add(sheet, "param", name=token)
        _add(sheet, "output", method="json")
        template = _add(sheet, "template", match="/")
        cells = _add(template, "variable", name="cells", **{"as": "item()*"})
        rows = _add(cells, "for-each", select=with_variables(iterator), version=version(iterator))
        _add(rows, "sequence", select="true()")  # starts a row
        for path in paths:  # an array of values, or why there are none
            shared = partial(_shared, sheet, version(path))
            values = with_variables(replace_paths_from_above(path, shared))
            values = f"array {{ ({values}) ! string()[.] }}"
            _add(_add(rows, "try", select=values, version=version(path)), "catch", select=_REASON)
        _add(template, "sequence", select="array { $cells }")
        self._width = 1 + len(paths)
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
            answer = self._query.apply_templates_returning_string(xdm_value=tree)
        except PySaxonApiError as error:
            raise etree.XPathEvalError(_cause(error)) from error
        return [
            tuple(FailedCell(own) if isinstance(own, str) else tuple(own) for own in cells)
            for _, *cells in batched(json.loads(answer), self._width, strict=True)
        ]


def _shared(sheet: etree._Element, version: str, up: str, down: str) -> str:
    """`../h` searches all of a row's siblings, so rows with one ancestor share the search."""
    if "$" in down or "current" in down:  # it may differ between them
        return up.rstrip("/") + down
    name = f"Q{{urn:docmill:functions}}down{len(sheet)}"
    function = _add(sheet, "function", name=name, cache="yes", version=version)
    _add(function, "param", name="ancestor")
    _add(function, "sequence", select=with_variables(f"$ancestor{down}"))
    return f"{name}({up})"


def _add(parent: etree._Element, tag: str, **attributes: str) -> etree._Element:
    return etree.SubElement(parent, f"{{{_XSL}}}{tag}", attributes)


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
