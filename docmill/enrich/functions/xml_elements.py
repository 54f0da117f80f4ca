"""An element of an XML record, which HTML's parser would take apart."""

import copy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Self

from cssselect import GenericTranslator
from lxml import etree

from docmill.convert.xml.fields import readable_text
from docmill.document_xml import string_value
from docmill.enrich.functions.elements import Element

_PARSER = etree.XMLParser(
    huge_tree=True, resolve_entities=False, remove_comments=True, remove_pis=True, encoding="utf-8"
)


@dataclass(frozen=True, eq=False)
class XmlElement(Element):
    """Names are as the record writes them: `title` in a default namespace, and `dc:title`."""

    @classmethod
    def parse(cls, markup: str) -> Self:
        root = etree.fromstring(markup.lstrip().encode(), _PARSER)
        for element in root.iter("*"):
            if element.prefix is None:
                element.tag = etree.QName(element).localname
        etree.cleanup_namespaces(root)
        return cls(root, None, is_page=True)

    def __str__(self) -> str:
        return etree.tostring(self._node, encoding="unicode", with_tail=False)

    def select(self, selector: str) -> list[Element]:
        path = _as_xpath(selector, "descendant-or-self::" if self.is_page else "descendant::")
        return [XmlElement(node, None) for node in self._node.xpath(path, namespaces=self.prefixes)]

    def first(self, selector: str) -> Element | None:
        return next(iter(self.select(selector)), None)

    def attribute(self, name: str) -> str | None:
        prefix, _, local = name.rpartition(":")
        namespace = (
            "http://www.w3.org/XML/1998/namespace"
            if prefix == "xml"
            else self._node.nsmap.get(prefix)
        )
        value: str | None = self._node.get(f"{{{namespace}}}{local}" if prefix else name)
        return value

    @property
    def raw_text(self) -> str:
        return string_value(self._node)

    @property
    def text(self) -> str:
        return readable_text(self._node)

    @cached_property
    def as_xml(self) -> Any:
        return self._node if self.is_page else copy.deepcopy(self._node)

    @cached_property
    def prefixes(self) -> dict[str, str]:
        return {own.prefix: own.nsmap[own.prefix] for own in self._node.iter("*") if own.prefix} | {
            prefix: iri for prefix, iri in self._node.nsmap.items() if prefix
        }


@lru_cache(maxsize=1000)
def _as_xpath(selector: str, axis: str) -> str:
    return GenericTranslator().css_to_xpath(selector, axis)
