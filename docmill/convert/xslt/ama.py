"""oneWEX's `ama:` functions. Their arities are in library.py, and some are in the wrapper."""

import logging
from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any
from urllib.parse import urljoin

from lxml import etree

from docmill.convert.axml import metadata_xml
from docmill.convert.xslt import date_formats, enqueued, java_regex, xalan
from docmill.convert.xslt.engine import Input
from docmill.xpath_numbers import number_text

_LEVELS = {"SEVERE": logging.ERROR, "WARNING": logging.WARNING, "INFO": logging.INFO}
_UNSET: tuple[Any, bool] = ([], False)
_log = logging.getLogger(__name__)


class Extensions:
    def begin(self, source: Input) -> None:
        self._source = source
        self._stored: dict[str, tuple[Any, bool]] = {}

    def functions(self) -> dict[str, Callable[..., Any]]:
        plain: dict[str, Callable[..., Any]] = {
            "metaCrawlData": self._metadata,
            "log": self._write_to_log,
            "formatDate": date_formats.format_seconds,
            "parseDate": date_formats.parse_to_seconds,
            "replace": java_regex.replace,
            "strToLower": str.lower,
            "strToUpper": str.upper,
            "test": java_regex.test,
            "serialize": _serialize,
            "store": self._store,
            "stored": lambda key: self._stored.get(key, _UNSET)[0],
            "is-tree": lambda key: self._stored.get(key, _UNSET)[1],
            "urlResolveBase": _resolve,
            "crawlEnqueueUrl": enqueued.add,
            "format-date": date_formats.format_like_java,
            "decimal": number_text,
            "rounded": xalan.rounded,
            "sort-key": xalan.sort_key,
            "tokens": xalan.split,
        }
        return {
            "documentUrl": lambda _: self._source.url,
            "documentGroupId": lambda _: self._source.group_id,
            **{name: _without_context(function) for name, function in plain.items()},
        }

    def _metadata(self) -> list[etree._Element]:
        resource = self._source.resource
        return [etree.fromstring(metadata_xml(resource, kind)) for kind in resource.metadata]

    def _write_to_log(self, message: str, level: str = "INFO") -> str:
        severity = _LEVELS.get(level.upper(), logging.DEBUG)
        _log.log(severity, "%s %s: %s", level.upper(), self._source.url, message)
        return ""

    def _store(self, key: str, value: Any, is_tree: bool) -> str:
        self._stored[key] = value, is_tree
        return ""


def _without_context(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda _, *arguments: function(*arguments)


def _serialize(nodes: list[etree._Element | str], pretty: Any, preamble: Any) -> str:
    if not nodes:
        return ""
    pretty, preamble = (bool(flag) and flag != "false" for flag in (pretty, preamble))
    markup = partial(etree.tostring, encoding="unicode", pretty_print=pretty, with_tail=False)
    text = "".join(
        escape(node, quote=False) if isinstance(node, str) else markup(node).rstrip("\n")
        for node in nodes
    )
    declaration = '<?xml version="1.0" encoding="UTF-8"?>' + "\n" * pretty
    return declaration + text if preamble else text


def _resolve(url: str, base: str) -> str:
    try:
        return urljoin(base.strip(), url.strip())
    except ValueError:
        return url
