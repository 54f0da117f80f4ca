"""The built-in functions. Those with capitals in their names are named as in ArchiveSpark."""

import json
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any
from urllib.parse import urljoin

from lxml import etree

from docmill.dates import iso_date
from docmill.document_xml import string_value
from docmill.enrich.functions.elements import Element
from docmill.enrich.functions.function import Function
from docmill.enrich.functions.record import Node, as_text
from docmill.original import Original
from docmill.surt import surt
from docmill.xpath_numbers import number_text

_ENTITY_GROUPS = {
    "persons": ["PERSON"],
    "organizations": ["ORG"],
    "locations": ["GPE", "LOC", "FAC"],
    "dates": ["DATE"],
}


def _text(node: Node) -> str:
    return node.value.text if isinstance(node.value, Element) else node.text


def _of_originals(node: Node, read: Callable[[Original], Any]) -> Any:
    """A list only for a document that was joined from several."""
    values = list(map(read, node.record.originals))
    return values if len(values) > 1 else next(iter(values), None)


def _parts(node: Node, *names: str) -> Any:
    return _of_originals(
        node, lambda own: {name: own.capture.get(name) for name in names} | {"payload": own.payload}
    )


def _string(node: Node) -> str:
    is_other_bytes = isinstance(node.value, bytes) and not node.original
    return node.value.decode("utf-8", "replace") if is_other_bytes else node.text


Data: Function[dict[str, Any]] = Function("data", lambda node: node.record.data)
Url: Function[str] = Function("url", lambda node: node.record.url)
Payload: Function[bytes] = Function("payload", lambda node: _of_originals(node, lambda own: own))
WarcPayload: Function[dict[str, Any]] = Function(
    "warc", lambda node: _parts(node, "recordHeader", "httpStatusLine", "httpHeader")
)
HttpPayload: Function[dict[str, Any]] = Function(
    "http", lambda node: _parts(node, "httpStatusLine", "httpHeader")
)
StringContent: Function[str] = Function("string", _string, Payload)


class Html:
    """Elements by CSS selector, in the page or within another element."""

    @staticmethod
    def first(selector: str) -> Function[Element]:
        return Html.nth(selector, 0)

    @staticmethod
    def nth(selector: str, index: int) -> Function[Element]:
        """Counted from 0, or from the end if negative."""

        def find(node: Node) -> Element | None:
            if index == 0:
                return node.element.first(selector)
            return next(iter(node.element.select(selector)[index : index + 1 or None]), None)

        return Function(f"html.{_checked(selector)}", find, StringContent, index)

    @staticmethod
    def all(selector: str) -> Function[Element]:
        return Function(
            f"html.{_checked(selector)}",
            lambda node: node.element.select(selector),
            StringContent,
            "all",
        )


def _checked(selector: str) -> str:
    try:
        Element.parse("").first(selector)
    except Exception as error:
        raise ValueError(f"'{selector}' is not a CSS selector") from error
    return selector


HtmlText: Function[str] = Function("text", lambda node: node.element.text, Html.first("body"))
LowerCase: Function[str] = Function("lowercase", lambda node: node.text.lower(), StringContent)


def HtmlAttribute(name: str) -> Function[str]:
    return Function(
        f"attributes.{name}", lambda node: node.element.attribute(name), Html.first("html")
    )


_BASE = HtmlAttribute("href").of(Html.first("base[href]"))


def _absolute(node: Node) -> str:
    if isinstance(node.value, Element):
        raise TypeError("it takes a link's text, such as {attribute: href}, and not an element")
    base = node.record.url
    if node.payload and (original := node.payload.original):
        stated = node.payload.follow(_BASE, len(Payload.steps)) if original.is_page else []
        base = urljoin(original.url, stated[0].value.strip() if stated else "")
    return urljoin(base, re.sub(r"[\t\r\n]", "", as_text(node.value).strip()))


AbsoluteUrl: Function[str] = Function("absolute", _absolute, Url)
SURT: Function[str] = Function("SURT", lambda node: surt(_absolute(node)), Url)


def _entities(node: Node) -> dict[str, list[str]]:
    found = node.record.find_entities(_text(node))
    return {
        group: sorted({entity.text for entity in found if entity.type in types})
        for group, types in _ENTITY_GROUPS.items()
    }


def _main_text(node: Node) -> str | None:
    from docmill import main_text  # slow to import

    return main_text.main_text(main_text.parse(str(node.element)))


def _json_objects(value: Any) -> Iterator[dict[str, Any]]:
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict):
            own = {name: inner for name, inner in item.items() if name != "@graph"}
            if own.keys() - {"@context", "@id"} or "@graph" not in item:
                yield own
            yield from _json_objects(item.get("@graph"))


def _json_ld(node: Node) -> list[dict[str, Any]]:
    """Each script is a step of its own, so that a broken one costs only itself."""
    return [found.value for found in node.follow(_SCRIPT_OBJECTS, len(StringContent.steps))]


def _read_script(script: Element) -> list[dict[str, Any]]:
    text = re.sub(
        r"^\s*(<!--|(//|/\*)?\s*<!\[CDATA\[(\s*\*/)?)|(-->|(//|/\*)?\s*\]\]>(\s*\*/)?|;)\s*$",
        "",
        script.raw_text,
    )
    return (
        list(_json_objects(json.loads(text, strict=False, parse_float=str))) if text.strip() else []
    )


_SCRIPT_OBJECTS: Function[dict[str, Any]] = Html.all("script[type='application/ld+json' i]").map(
    "jsonld", _read_script
)

Entities: Function[dict[str, list[str]]] = Function("entities", _entities, HtmlText)
MainText: Function[str] = Function("maintext", _main_text, StringContent)
JsonLd: Function[dict[str, Any]] = Function("jsonld", _json_ld, StringContent)


def FieldValue(name: str) -> Function[str]:
    """The values of one of the document's fields."""
    return Function(
        f"fields.{name}",
        lambda node: [
            value for own, value in node.record.document.fields if own.lower() == name.lower()
        ],
    )


Date: Function[str] = Function("date", lambda node: iso_date(_text(node)), FieldValue("date"))


def Regex(pattern: str, every: bool = False) -> Function[str]:
    """The first match, or `every` one. Of a pattern with groups, the first group."""
    compiled = re.compile(pattern)
    group = min(compiled.groups, 1)

    def find(node: Node) -> str | list[str] | None:
        matches = (found[group] for found in compiled.finditer(node.text))
        return list(matches) if every else next(matches, None)

    return Function("regex", find, HtmlText, (pattern, every))


def XPath(expression: str) -> Function[str]:
    """XPath 1.0 over an element, which is the root of its own tree."""
    # A prefix means what the record says, and matches nothing in a record that does not use it.
    unused = {
        name: "urn:unused"
        for name in re.findall(r"([A-Za-z_][\w.-]*):[\w*]", expression)
        if name != "xml"
    }

    @lru_cache(maxsize=100)
    def compiled(*prefixes: tuple[str, str]) -> etree.XPath:
        return etree.XPath(expression, namespaces=unused | dict(prefixes), smart_strings=False)

    compiled()(etree.Element("probe"))  # finds unknown functions

    def find(node: Node) -> str | list[str]:
        prefixes = node.element.prefixes if unused else {}
        result: Any = compiled(*prefixes.items())(node.element.as_xml)
        if isinstance(result, list):
            return [item if isinstance(item, str) else string_value(item) for item in result]
        return number_text(result) if isinstance(result, float) else as_text(result)

    return Function("xpath", find, StringContent, expression)


def Get(path: str) -> Function[Any]:
    """The values at a dotted path in an object, such as a header. Letter case does not count."""

    def find(node: Node) -> Any:
        found, is_list = [node.value], False
        for key in path.lower().split("."):
            values = [
                v
                for item in found
                if isinstance(item, dict)
                for name, v in item.items()
                if name.lower() == key
            ]
            is_list |= any(isinstance(value, list) for value in values)
            found = [
                item for value in values for item in (value if isinstance(value, list) else [value])
            ]
        return found if is_list else next(iter(found), None)

    return Function(f"get.{path}", find, Data)
