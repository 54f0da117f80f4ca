"""An element of a parsed page."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from lxml import etree
from resiliparse.parse.html import ELEMENT, TEXT, HTMLTree

from docmill import xhtml

_UNSEEN = {"head", "iframe", "noscript", "script", "style", "template"}
_BLOCKS = frozenset(
    "address article aside blockquote br caption dd details div dl dt fieldset figcaption figure "
    "footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol option p pre section summary "
    "table tr ul".split()
)
_BREAK = "\0"  # a parser never leaves one in text


@dataclass(frozen=True, eq=False)
class Element:
    """`str()` gives its markup."""

    _node: Any
    _tree: Any  # owns the node
    is_page: bool = False

    @classmethod
    def parse(cls, markup: str) -> Self:
        tree: Any = HTMLTree.parse(markup)
        return cls(tree.document.query_selector("html"), tree, is_page=True)

    def __str__(self) -> str:
        return str(self._node.html)

    @property
    def _scope(self) -> Any:
        return self._tree.document if self.is_page else self._node

    def select(self, selector: str) -> list[Element]:
        # Without the slice, each step of the loop would start from the first match again.
        return [Element(node, self._tree) for node in self._scope.query_selector_all(selector)[:]]

    def first(self, selector: str) -> Element | None:
        node = self._scope.query_selector(selector)
        return None if node is None else Element(node, self._tree)

    def attribute(self, name: str) -> str | None:
        """Of markup that was given as text, the attribute of its first tag that has it."""
        for spelling in (name, name.lower()):
            if self._node.hasattr(spelling):
                return str(self._node.getattr(spelling) or "")
        inner = (
            self.first(f"[{name}]")
            if self.is_page and re.fullmatch(r"[A-Za-z][\w-]*", name)
            else None
        )
        return inner.attribute(name) if inner else None

    @property
    def raw_text(self) -> str:
        return str(self._node.text)

    @property
    def text(self) -> str:
        """What a reader sees: no scripts or styles, single spaces, and a line for each block."""
        pieces, pending = [], _children(self._node)[::-1]
        while pending:
            node = pending.pop()
            if isinstance(node, str) or node.type == TEXT:
                pieces.append(node if isinstance(node, str) else node.text)
            elif node.type == ELEMENT and node.tag not in _UNSEEN:
                gap = _BREAK if node.tag in _BLOCKS else " " if node.tag in ("td", "th") else ""
                pending += [gap, *_children(node)[::-1], gap]
        lines = (" ".join(line.split()) for line in "".join(pieces).split(_BREAK))
        return "\n".join(filter(None, lines))

    @property
    def prefixes(self) -> dict[str, str]:
        return {}

    @cached_property
    def as_xml(self) -> etree._Element:
        return xhtml.from_node(self._node)


def _children(node: Any) -> list[Any]:
    """resiliparse's own list takes quadratic time to go through."""
    children, child = [], node.first_child
    while child is not None:
        children.append(child)
        child = child.next
    return children
