"""oneWEX's `ama:` functions. Their arities are in library.py, and ifElse() in the wrapper."""

import logging
from collections.abc import Callable
from typing import Any
from urllib.parse import urljoin

from lxml import etree

from docmill.convert.axml import metadata_xml
from docmill.convert.xslt import date_formats, java_regex
from docmill.convert.xslt.engine import Input
from docmill.document_xml import string_value
from docmill.xpath_numbers import number_text

_LEVELS = {"SEVERE": logging.ERROR, "WARNING": logging.WARNING, "INFO": logging.INFO}
_log = logging.getLogger(__name__)


class Extensions:
    def begin(self, source: Input) -> None:
        self._source = source
        self._stored: dict[str, Any] = {}

    def functions(self) -> dict[str, Callable[..., Any]]:
        plain: dict[str, Callable[..., Any]] = {
            "documentUrl": lambda: self._source.url,
            "documentGroupId": lambda: self._source.group_id,
            "metaCrawlData": self._metadata,
            "log": self._write_to_log,
            "formatDate": date_formats.format_seconds,
            "parseDate": date_formats.parse_to_seconds,
            "replace": java_regex.replace,
            "strToLower": str.lower,
            "strToUpper": str.upper,
            "test": java_regex.test,
            "concat": lambda nodes, separator="": separator.join(map(_string, nodes)),
            "nodeToStr": _serialize,
            "set": self._store,
            "get": lambda key: self._stored.get(key, []),
            "urlResolveBase": _resolve,
            "crawlEnqueueUrl": lambda url: "",  # only a crawler follows links
            "format-date": date_formats.format_like_java,
            "decimal": number_text,
        }
        return {name: _without_context(function) for name, function in plain.items()}

    def _metadata(self) -> list[etree._Element]:
        resource = self._source.resource
        return [etree.fromstring(metadata_xml(resource, kind)) for kind in resource.metadata]

    def _write_to_log(self, message: str, level: str = "INFO") -> str:
        _log.log(
            _LEVELS.get(level.upper(), logging.DEBUG),
            "%s %s: %s",
            level.upper(),
            self._source.url,
            message,
        )
        return ""

    def _store(self, key: str, value: Any) -> str:
        self._stored[key] = value
        return ""


def _without_context(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda _, *arguments: function(*arguments)


def _string(node: etree._Element | str) -> str:
    return node if isinstance(node, str) else string_value(node)


def _serialize(
    nodes: list[etree._Element | str], pretty: Any = False, preamble: Any = False
) -> str:
    if not nodes or isinstance(first := nodes[0], str):
        return "".join(map(str, nodes[:1]))
    pretty, preamble = (bool(flag) and flag != "false" for flag in (pretty, preamble))
    text = etree.tostring(first, encoding="unicode", pretty_print=pretty, with_tail=False).rstrip(
        "\n"
    )
    declaration = '<?xml version="1.0" encoding="UTF-8"?>' + "\n" * pretty
    return declaration + text if preamble else text


def _resolve(url: str, base: str) -> str:
    try:
        return urljoin(base.strip(), url.strip())
    except ValueError:
        return url
