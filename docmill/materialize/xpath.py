"""Evaluate a source's iterator and all its references in one XPath call for each tree."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

from lxml import etree

from docmill.dates import iso_date
from docmill.digests import digest
from docmill.document import bare_name
from docmill.document_xml import string_value
from docmill.errors import suggestion
from docmill.materialize.cells import Cell, FailedCell, Row
from docmill.materialize.xpath_rewriting import (
    STRING,
    from_document,
    replace_paths_from_above,
    stopping_at_attributes,
    with_variables,
)
from docmill.xpath_numbers import number_text

_OWN = "urn:docmill:functions"
_NAMESPACES = {"docmill": _OWN, "re": "http://exslt.org/regular-expressions"}
_CALLABLE = set(
    "last position count id local-name namespace-uri name string concat starts-with contains "
    "substring-before substring-after substring string-length normalize-space translate boolean "
    "not true false lang number sum floor ceiling round text node comment processing-instruction "
    "re:test re:match re:replace docmill:content-hash docmill:date docmill:named".split()
)
_OPERATORS = {"and", "or", "div", "mod"}
_CALL = re.compile(r"((?:[A-Za-z_][\w.-]*:)?[A-Za-z_][\w.-]*)\s*\(")
_REGEX_ARGUMENT = re.compile(r"re:\w+\([^,'\"()]*,\s*" + STRING.pattern)
FAILURES = (etree.XPathError, re.error, TypeError, AttributeError)  # the last three from functions
_PREFIX_OR_VARIABLE = re.compile(r"([A-Za-z_][\w.-]*):(?!:)|\$")


class RowReader:
    """Raises one of FAILURES if the iterator fails. A reference that fails costs one cell."""

    def __init__(self, iterator: str, xpaths: Sequence[str], prefixes: Mapping[str, str]) -> None:
        self._namespaces = _namespaces(prefixes)
        self._ways_down: list[tuple[etree.XPath, etree.XPath]] = []
        self._iterator = from_document(with_variables(iterator))
        self._references = [
            "string()"  # passes to Python more quickly than the element
            if path == "."
            else replace_paths_from_above(with_variables(path), self._shared)
            for path in xpaths
        ]
        self._all = self._over_rows("", *self._references)

    def read(self, root: etree._Element, url: str, document_id: str) -> list[Row]:
        self._root, self._tokens = root, {"__URL__": url, "__ID__": document_id}
        self._rows: list[Row] = []
        self._found: dict[tuple[Any, ...], Any] = {}
        try:
            self._all(root, __URL__=url, __ID__=document_id)
        except FAILURES:
            self._read_past_failures()
        return self._rows

    def _read_past_failures(self) -> None:
        rest = self._over_rows("position() > $done and", *self._references)
        while True:
            try:
                rest(self._root, done=len(self._rows), **self._tokens)
                return
            except FAILURES:
                done = len(self._rows)
                if self._next_row(self._one_by_one[0], done) is None:
                    raise
                self._rows.append(tuple(self._cell(own, done) for own in self._one_by_one[1:]))

    @cached_property
    def _one_by_one(self) -> list[etree.XPath]:
        """The iterator alone, and then each reference alone, on one row."""
        return [
            self._over_rows("position() = $done + 1 and", own) for own in ("1", *self._references)
        ]

    def _cell(self, alone: etree.XPath, done: int) -> Cell:
        try:
            return self._next_row(alone, done) or ()
        except FAILURES as error:
            return FailedCell(str(error))

    def _next_row(self, alone: etree.XPath, done: int) -> Cell | None:
        alone(self._root, done=done, **self._tokens)
        return self._rows.pop()[0] if len(self._rows) > done else None

    def _over_rows(self, condition: str, *references: str) -> etree.XPath:
        # As a predicate's arguments, references get the true context: position(), `/`, attributes.
        keep = f"docmill:row({', '.join(references)})"
        return self._compile(f"({self._iterator})[{condition} {keep}]")

    def _compile(self, xpath: str) -> etree.XPath:
        functions: Any = {
            (_OWN, "row"): self._keep,
            (_OWN, "down"): self._down,
            (_OWN, "date"): _date,
            (_OWN, "named"): _named,
            (_OWN, "content-hash"): _content_hash,
        }
        return etree.XPath(
            stopping_at_attributes(xpath),
            namespaces=self._namespaces,
            extensions=functions,
            smart_strings=False,
        )

    def _keep(self, _: object, *results: Any) -> bool:
        self._rows.append(tuple(map(_strings, results)))
        return False

    def _shared(self, up: str, down: str) -> str:
        """`../h` searches all of a row's siblings, so rows with one ancestor share the search."""
        self._ways_down.append((self._compile(f".{down}"), self._compile(down)))
        return f"docmill:down({len(self._ways_down) - 1}, boolean({up}), {up})"

    def _down(self, _: object, number: float, exists: bool, ancestor: list[Any]) -> Any:
        """lxml passes the document as an empty list."""
        if not exists:
            return []
        if (key := (number, *ancestor)) not in self._found:
            from_element, from_top = self._ways_down[int(number)]
            search, start = (from_element, ancestor[0]) if ancestor else (from_top, self._root)
            self._found[key] = search(start, **self._tokens)
        return self._found[key]


def problem_with(path: str, prefixes: Mapping[str, str]) -> str:
    """Why it is not XPath 1.0. libxml2 looks up a function or prefix only on reaching it."""
    bare = STRING.sub("''", path)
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
        [(cell,)] = RowReader("/*", [path], prefixes).read(etree.Element("document"), "", "")
    except FAILURES as error:
        return f"{error}."
    return f"{cell.reason}." if isinstance(cell, FailedCell) else ""


def _namespaces(prefixes: Mapping[str, str]) -> dict[str, str]:
    return {prefix: iri for prefix, iri in prefixes.items() if prefix and iri} | _NAMESPACES


def _strings(result: Any) -> Cell:
    """An XPath result's values. An empty string and NaN are missing values."""
    if isinstance(result, str):
        return (result,) if result else ()
    if isinstance(result, list):
        texts = [node if type(node) is str else string_value(node) for node in result]
        return tuple(filter(None, texts))
    if isinstance(result, bool):
        return ("true" if result else "false",)
    return (number_text(result),) if math.isfinite(result) else ()


def _date(_: object, value: Any) -> str:
    """docmill:date(values): the first that is an unambiguous date, as YYYY-MM-DD."""
    return next(filter(None, map(iso_date, _strings(value))), "")


def _named(context: Any, names: Any) -> bool:
    """docmill:named('a b'): whether a field has one of the names, in any case or namespace."""
    wanted = names if type(names) is str else " ".join(_strings(names))
    return _is_among(context.context_node.get("name", ""), wanted)


@lru_cache(maxsize=10_000)
def _is_among(name: str, names: str) -> bool:
    return bare_name(name) in names.lower().split()


def _content_hash(_: object, value: Any) -> str:
    """docmill:content-hash(values): a short name for something that has no id."""
    return digest(*_strings(value))[:16]
