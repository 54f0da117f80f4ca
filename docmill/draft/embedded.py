"""XPath 3.1 into a page's own structured data: JSON-LD and microdata."""

from collections.abc import Iterable
from typing import Protocol

from docmill.draft.target import PropertyPath

LINKS = {"image", "logo", "url", "item", "sameAs", "thumbnailUrl", "contentUrl", "embedUrl"}

# XPath cannot catch an error, and one broken script would stop a whole run. So a script is parsed
# only if its strings, numbers, arrays and objects reduce to a single value, here a tab.
_IS_JSON = (
    "fold-left(1 to 20, replace(normalize-space(), "
    r"""'"([^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"',"""
    r""" codepoints-to-string(10)) => replace('true|false|null|-?(0|[1-9][0-9]*)(\.[0-9]+)?"""
    r"""([eE][+-]?[0-9]+)?', codepoints-to-string(9)) => translate(' ', ''), function($rest, $_) """
    r"""{ replace($rest, '\[(\s(,\s)*)?\]|\{(\n:\s(,\n:\s)*)?\}', codepoints-to-string(9)) })"""
    r""" = codepoints-to-string(9)"""
)
_JSON = f"//script[@type='application/ld+json'][{_IS_JSON}] ! json-to-xml(normalize-space())"


class Syntax(Protocol):
    name: str
    own_type: str

    def item(self, types: Iterable[str]) -> str:
        """From the page to its first item of one of the types."""

    def nodes(self, name: str) -> str:
        """From an item to the values of a property."""

    def text(self, name: str) -> str:
        """From a value of a property to its text."""


class JsonLd:
    name = "json-ld"
    own_type = "*[@key='@type']//text()"

    def item(self, types: Iterable[str]) -> str:
        return f"head({_JSON}//*:map[{self.own_type} = {_sequence(types)}])"

    def nodes(self, name: str) -> str:
        return f"*[@key='{name}']/(., *[not(@key)])[not(self::*:array)]"

    def text(self, name: str) -> str:
        if name == "address":
            return "string-join((text(), *[not(starts-with(@key, '@'))]/text()), ', ')"
        keys = ("url", "@id") if name in LINKS else ("text", "name")
        return "head((text(), *[@key='{}'], *[@key='{}']))".format(*keys)


class Microdata:
    name = "microdata"
    own_type = "tokenize(@itemtype, '/')[last()]"

    def item(self, types: Iterable[str]) -> str:
        return f"head(//*[@itemscope][{self.own_type} = {_sequence(types)}])"

    def nodes(self, name: str) -> str:
        named = f".//*[tokenize(@itemprop) = '{name}']"
        return f"({named} except .//*[@itemscope]//*)"

    def text(self, name: str) -> str:
        if name in LINKS:
            return "head((@src, @href, @content, .//*[@itemprop='url']/(@content, @href, @src)))"
        return "head((@content, @datetime, self::link/@href, .))"


SYNTAXES: tuple[Syntax, ...] = (JsonLd(), Microdata())


def values(syntax: Syntax, path: PropertyPath) -> str:
    """From an item to the texts at a path. A bare text stands for a node's name or text."""
    *steps, last = path
    own = f"{syntax.nodes(last)} ! {syntax.text(last)}"
    if last in ("name", "text"):
        own = f"({own}, .[not(*)] ! {syntax.text(last)})"
    return " ! ".join([*map(syntax.nodes, steps), own])


def _sequence(names: Iterable[str]) -> str:
    return "({})".format(", ".join(f"'{name}'" for name in sorted(names)))
