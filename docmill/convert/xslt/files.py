"""The files that a stylesheet names: itself, its includes and imports, and its lookup tables."""

import re
from pathlib import Path
from urllib.parse import urljoin

from lxml import etree

from docmill.convert.xml.catalog import local_path
from docmill.errors import DocmillError

XSL = "http://www.w3.org/1999/XSL/Transform"
AMA = "xalan://com.ibm.es.ama.zing.converter.converters.xslt.AmaExtensions"
INCLUDES = (f"{{{XSL}}}include", f"{{{XSL}}}import")
LOOKUP = re.compile(
    r"""(?<![\w:-])(?P<function>document|doc|json-doc|unparsed-text(?:-lines)?)\(\s*(['"])(?P<href>(?:(?!\2).)*)\2\s*\)"""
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
            for lookup in (found for value in element.values() for found in LOOKUP.finditer(value)):
                self.tables[locate(lookup["href"], module, element)] = None


def locate(reference: str, module: Path, element: etree._Element) -> Path:
    path = local_path(urljoin(module.as_uri(), reference))
    if path is None or not path.is_file():
        raise DocmillError(f"{module}, line {element.sourceline}: {reference} is not a local file.")
    return path
