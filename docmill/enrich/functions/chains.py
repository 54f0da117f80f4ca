"""The setting `enrich`: chains of names, read into functions."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from docmill import loading
from docmill.enrich.functions import library as lib
from docmill.enrich.functions.function import Function
from docmill.enrich.functions.values import Values
from docmill.errors import DocmillError

ENTRY_POINTS = "docmill.functions"
_PLAIN: dict[str, Function[Any]] = {
    "absolute_url": lib.AbsoluteUrl,
    "data": lib.Data,
    "date": lib.Date,
    "entities": lib.Entities,
    "http_payload": lib.HttpPayload,
    "json_ld": lib.JsonLd,
    "lowercase": lib.LowerCase,
    "main_text": lib.MainText,
    "payload": lib.Payload,
    "string": lib.StringContent,
    "surt": lib.SURT,
    "text": lib.HtmlText,
    "url": lib.Url,
    "warc_payload": lib.WarcPayload,
}
_WITH_ARGUMENTS: dict[str, tuple[Callable[..., Function[Any]], str]] = {
    "all": (lib.Html.all, "a"),
    "attribute": (lib.HtmlAttribute, "href"),
    "field": (lib.FieldValue, "title"),
    "first": (lib.Html.first, "h1"),
    "get": (lib.Get, "author.name"),
    "nth": (lib.Html.nth, "[p, 2]"),
    "regex": (lib.Regex, r"'\d+'"),
    "regex_all": (partial(lib.Regex, every=True), r"'\d+'"),
    "xpath": (lib.XPath, "//h1"),
}
NAMES = (*_PLAIN, *_WITH_ARGUMENTS, "values")


def read_chains(chains: Mapping[str, Any]) -> dict[str, Function[Any]]:
    return {field: _chain(steps, None, field) for field, steps in chains.items()}


def are_built_in(chains: Mapping[str, Any]) -> bool:
    return all(
        are_built_in(argument) if name == "values" else name in NAMES
        for steps in chains.values()
        for name, argument in _named(steps)
    )


def _named(steps: Any) -> Iterator[tuple[str, Any]]:
    for step in steps if isinstance(steps, list) else [steps]:
        [(name, argument)] = step.items() if isinstance(step, dict) else [(step, None)]
        yield name, argument


def _chain(steps: Any, source: Function[Any] | None, field: str) -> Function[Any]:
    for name, argument in _named(steps):
        if name == "values" and isinstance(argument, dict) and argument:
            members = {member: _chain(own, source, field) for member, own in argument.items()}
            function = Values(field, **members)
        else:
            with loading.blaming(f"enrich.{field}: the function '{name}'"):
                function = _function(name, argument)
        source = function.of(source) if source else function
    assert source  # the schema allows no empty chain
    return source


def _function(name: str, argument: Any) -> Function[Any]:
    if name in _PLAIN:
        if argument is not None:
            raise DocmillError("it takes no argument.")
        return _PLAIN[name]
    if name == "values":
        raise DocmillError("write it as in {values: {label: [text], url: [{attribute: href}]}}.")
    if name not in _WITH_ARGUMENTS:
        return _users(name, argument)
    make, example = _WITH_ARGUMENTS[name]
    arguments = argument if isinstance(argument, list) else [argument]
    if list(map(type, arguments)) != ([str, int] if name == "nth" else [str]):
        raise DocmillError(f"write it as in {{{name}: {example}}}.")
    try:
        return make(*arguments)
    except Exception as error:  # from the parser of CSS, XPath or regular expressions
        raise DocmillError(f"{argument!r} cannot be used: {error}.") from error


def _users(name: str, argument: Any) -> Function[Any]:
    """A Function, or any callable that takes a value, and the step's arguments after it."""
    found = loading.load(name, ENTRY_POINTS, NAMES)
    if isinstance(found, Function):
        return found
    if not callable(found):
        raise DocmillError("it is not a function.")
    keywords = argument if isinstance(argument, dict) else {}
    others = argument if isinstance(argument, list) else [argument]
    if argument is None or keywords:
        others = []
    return Function(
        name.rpartition(":")[2],
        lambda node: found(node.value, *others, **keywords),
        lib.HtmlText,
        (name, repr(argument)),
    )
