"""Evaluate a source's iterator and all its references in one XPath call for each tree."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from lxml import etree

from docmill.dates import iso_date
from docmill.digests import digest
from docmill.document import bare_name
from docmill.document_xml import string_value
from docmill.errors import suggestion
from docmill.materialize.templates import TOKEN
from docmill.xpath_numbers import number_text

Row = tuple[list[str], ...]  # the values of each reference

_OWN = "urn:docmill:functions"
_NAMESPACES = {"docmill": _OWN, "re": "http://exslt.org/regular-expressions"}
_CALLABLE = set(
    "last position count id local-name namespace-uri name string concat starts-with contains "
    "substring-before substring-after substring string-length normalize-space translate boolean "
    "not true false lang number sum floor ceiling round text node comment processing-instruction "
    "re:test re:match re:replace docmill:content-hash docmill:date docmill:named".split()
)
_OPERATORS = {"and", "or", "div", "mod"}
_STRING = re.compile(r"""('[^']*'|"[^"]*")""")
_CALL = re.compile(r"((?:[A-Za-z_][\w.-]*:)?[A-Za-z_][\w.-]*)\s*\(")
_REGEX_ARGUMENT = re.compile(r"re:\w+\([^,'\"()]*,\s*" + _STRING.pattern)
FAILURES = (etree.XPathError, re.error, TypeError, AttributeError)  # the last three from functions
_PREFIX_OR_VARIABLE = re.compile(r"([A-Za-z_][\w.-]*):(?!:)|\$")


class RowReader:
    def __init__(self, iterator: str, xpaths: Sequence[str], prefixes: Mapping[str, str]) -> None:
        self._rows: list[Row] = []
        # As a predicate's arguments, references get the true context: position(), `/`, attributes.
        arguments = ", ".join(map(with_variables, xpaths))
        functions: Any = {
            (_OWN, "row"): self._keep,
            (_OWN, "date"): _date,
            (_OWN, "named"): _named,
            (_OWN, "content-hash"): _content_hash,
        }
        self._evaluate = etree.XPath(
            f"({with_variables(iterator)})[docmill:row({arguments})]",
            namespaces=_namespaces(prefixes),
            extensions=functions,
            smart_strings=False,
        )

    def read(self, root: etree._Element, url: str, document_id: str) -> list[Row]:
        self._rows = []
        self._evaluate(root, __URL__=url, __ID__=document_id)
        return self._rows

    def _keep(self, _: object, *results: Any) -> bool:
        self._rows.append(tuple(map(_strings, results)))
        return False


def problem_with(path: str, prefixes: Mapping[str, str]) -> str:
    """Why it is not XPath 1.0. libxml2 looks up a function or prefix only on reaching it."""
    bare = _STRING.sub("''", path)
    for name in _CALL.findall(bare):
        if name not in _CALLABLE | _OPERATORS:
            return f"XPath 1.0 has no function {name}(). {suggestion(name, _CALLABLE)}"
    for found in _PREFIX_OR_VARIABLE.finditer(bare.replace("::", " ")):
        if found[1] not in (*_namespaces(prefixes), "xml"):
            return f"'{found[0]}' is not declared."
    try:
        etree.XPath(path)
        for pattern in _REGEX_ARGUMENT.findall(path):
            re.compile(pattern[1:-1])
        RowReader("/*", [path], prefixes).read(etree.Element("document"), "", "")
    except FAILURES as error:
        return f"{error}."
    return ""


def _namespaces(prefixes: Mapping[str, str]) -> dict[str, str]:
    return {prefix: iri for prefix, iri in prefixes.items() if prefix and iri} | _NAMESPACES


def with_variables(xpath: str) -> str:
    """Tokens become variables, so that a URL can never be read as part of the expression."""
    pieces = _STRING.split(xpath)
    for index, piece in enumerate(pieces):
        if index % 2 == 0:
            pieces[index] = TOKEN.sub(r"$\1", piece)
        elif TOKEN.search(piece):
            quote = piece[0]
            pieces[index] = "concat(" + TOKEN.sub(rf"{quote}, $\1, {quote}", piece) + ")"
    return "".join(pieces)


def _strings(result: Any) -> list[str]:
    """An XPath result's values. An empty string and NaN are missing values."""
    if isinstance(result, list):
        return [
            text for node in result if (text := node if type(node) is str else string_value(node))
        ]
    if isinstance(result, bool):
        return ["true" if result else "false"]
    if isinstance(result, float):
        return [number_text(result)] if math.isfinite(result) else []
    return [result] if result else []


def _date(_: object, value: Any) -> str:
    """docmill:date(values): the first that is an unambiguous date, as YYYY-MM-DD."""
    return next(filter(None, map(iso_date, _strings(value))), "")


def _named(context: Any, names: Any) -> bool:
    """docmill:named('a b'): whether a field has one of the names, in any case or namespace."""
    return bare_name(context.context_node.get("name", "")) in _words(" ".join(_strings(names)))


@lru_cache(maxsize=256)
def _words(names: str) -> frozenset[str]:
    return frozenset(names.lower().split())


def _content_hash(_: object, value: Any) -> str:
    """docmill:content-hash(values): a short name for something that has no id."""
    return digest(*_strings(value))[:16]
