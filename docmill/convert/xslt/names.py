"""The names in an XSLT 1.0 stylesheet. libxslt skips unknown ones, or fails only as it runs."""

import re
from collections.abc import Iterable

from lxml import etree

from docmill.convert.xslt.files import XSL
from docmill.errors import suggestion

type Name = tuple[str | None, str]
_ELEMENTS = frozenset(
    "apply-imports apply-templates attribute attribute-set call-template choose comment copy "
    "copy-of decimal-format element fallback for-each if import include key message "
    "namespace-alias number otherwise output param preserve-space processing-instruction sort "
    "strip-space stylesheet template text transform value-of variable when with-param".split()
)
_BINDINGS = (f"{{{XSL}}}variable", f"{{{XSL}}}param")
_TESTED = re.compile(r"""(?:function|element)-available\(\s*['"]([^'"]+)['"]""")


class Names:
    """Each check raises ValueError."""

    def __init__(self, modules: Iterable[etree._Element]) -> None:
        roots = list(modules)
        self._globals = [own for root in roots for own in root.iterchildren(*_BINDINGS)]
        self._templates = [own for root in roots for own in root.iterchildren(f"{{{XSL}}}template")]
        # A stylesheet that asks whether something exists is ready to do without it.
        self.optional = {
            name
            for root in roots
            for element in root.iter("*")
            for value in element.values()
            for name in _TESTED.findall(value)
        }

    def check_instruction(self, element: etree._Element) -> None:
        local = etree.QName(element).localname
        if local == "call-template":
            _require("template", element.get("name", ""), element, self._templates)
        elif local not in _ELEMENTS and not self.is_dispensable(element):
            advice = suggestion(local, _ELEMENTS)
            raise ValueError(
                f'XSLT 1.0 has no <xsl:{local}>; newer instructions need version="2.0" or "3.0". '
                + advice
            )

    def is_dispensable(self, element: etree._Element) -> bool:
        return (
            element.find(f"{{{XSL}}}fallback") is not None
            or f"{element.prefix}:{etree.QName(element).localname}" in self.optional
        )

    def check_variable(self, name: str, element: etree._Element) -> None:
        local = [
            binding
            for outer in (element, *element.iterancestors())
            for binding in outer.itersiblings(*_BINDINGS, preceding=True)
        ]
        _require("variable", name, element, local + self._globals)


def expand(name: str, element: etree._Element) -> Name:
    prefix, _, local = name.strip().rpartition(":")
    return (element.nsmap.get(prefix, "undeclared") if prefix else None), local


def _require(kind: str, name: str, user: etree._Element, known: list[etree._Element]) -> None:
    declared = {expand(own, e): own for e in known if (own := e.get("name"))}
    if expand(name, user) not in declared:
        advice = f" {suggestion(name, declared.values())}" if declared else ""
        raise ValueError(f"the {kind} '{name}' is not declared.{advice}")
