"""The files that a stylesheet names: itself, its includes and imports, and its lookup tables."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.parse import urljoin

from lxml import etree

from docmill.convert.xml.catalog import local_path
from docmill.errors import DocmillError

XSL = "http://www.w3.org/1999/XSL/Transform"
AMA = "xalan://com.ibm.es.ama.zing.converter.converters.xslt.AmaExtensions"
INCLUDES = (f"{{{XSL}}}include", f"{{{XSL}}}import")
LOOKUP = re.compile(
    r"""(?<![\w:-])(?:fn:)?
    (?P<function>document|doc(?:-available)?|json-doc|unparsed-text(?:-lines|-available)?)
    \s*\(\s*(['"])(?P<href>(?:(?!\2).)*)\2\s*
    (?:,(?P<second>(?:[^()'"]|'[^']*'|"[^"]*"|\([^()]*\))*))?\)""",
    re.VERBOSE,
)
_ID_CALL = re.compile(r"(?<![\w:.-])id\s*\(")
_BRACED = re.compile(r"""\{\{|\{(?:'[^']*'|"[^"]*"|[^}'"])*\}""")
_EXPAND_TEXT = etree.XPath(
    "normalize-space((ancestor-or-self::xsl:*/@expand-text"
    " | ancestor-or-self::*/@xsl:expand-text)[last()])",
    namespaces={"xsl": XSL},
)


class StylesheetFiles:
    """The only files that the stylesheet may read, and those whose changes rerun it."""

    def __init__(self, main: Path) -> None:
        self.main = main.resolve()
        self.modules: dict[Path, etree._Element] = {}
        self.tables: dict[Path, None] = {}
        self._add(self.main)

    @property
    def version(self) -> float:
        root = self.modules[self.main]
        try:
            return float(root.get(f"{{{XSL}}}version") or root.get("version") or "")
        except ValueError:
            raise DocmillError(
                f"{self.main} is not a stylesheet: it states no XSLT version."
            ) from None

    @property
    def calls_id(self) -> bool:
        elements = (element for root in self.modules.values() for element in root.iter("*"))
        return any(_ID_CALL.search(value) for element in elements for value in element.values())

    def mentions(self, word: str) -> bool:
        return any(word in etree.tostring(root, encoding=str) for root in self.modules.values())

    def _add(self, module: Path) -> None:
        try:
            self.modules[module] = etree.fromstring(module.read_bytes(), base_url=module.as_uri())
        except etree.XMLSyntaxError as error:
            raise DocmillError(
                f"The stylesheet {module} is not well-formed: {error.msg}"
            ) from error
        for element in self.modules[module].iter("*"):
            if (
                element.tag in INCLUDES
                and (included := locate(element.get("href", ""), module, element))
                not in self.modules
            ):
                self._add(included)
            replace_lookups(element, partial(self._add_table, module, element))

    def _add_table(self, module: Path, element: etree._Element, lookup: re.Match[str]) -> str:
        if path := table_of(lookup, module, element):
            self.tables[path] = None
        return lookup[0]


def replace_lookups(element: etree._Element, replace: Callable[[re.Match[str]], str]) -> None:
    """In its attributes, and in its text where that holds expressions."""

    def in_braces(text: str | None) -> str | None:
        return text and _BRACED.sub(lambda m: LOOKUP.sub(replace, m[0]), text)

    for key, value in element.items():
        element.set(key, LOOKUP.sub(replace, value))
    if _EXPAND_TEXT(element) in ("yes", "true", "1"):
        element.text = in_braces(element.text)
        for child in element:
            child.tail = in_braces(child.tail)


def table_of(lookup: re.Match[str], module: Path, element: etree._Element) -> Path | None:
    """None if the call only asks whether a file is there, and it is not."""
    try:
        return locate(lookup["href"], module, element)
    except DocmillError:
        if lookup["function"].endswith("-available"):
            return None
        raise


def locate(reference: str, module: Path, element: etree._Element) -> Path:
    path = local_path(urljoin(module.as_uri(), reference))
    if path is None or not path.is_file():
        raise DocmillError(f"{module}, line {element.sourceline}: {reference} is not a local file.")
    return path
