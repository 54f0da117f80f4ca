"""Parse XML that cannot be trusted: whole, or one record at a time."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, cast

from lxml import etree

from docmill.convert import limits
from docmill.convert.resource import Resource
from docmill.convert.xml.entities import Entities
from docmill.errors import TOO_DEEP, UnusableInput

_BLOCK = 1 << 16
_WIDE = {
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    b"<\0": "utf-16-le",
    b"\0<": "utf-16-be",
}
_PROLOG = re.compile(
    rb"(?P<declaration><\?xml\s[^>]*>)?(?:\s+|<\?.*?\?>|<!--.*?-->)*+"
    rb"(?P<doctype><!DOCTYPE\s+[^\s\[>]+(?P<external>\s+(?:SYSTEM|PUBLIC))?)?",
    re.S,
)
_NAMED_ENTITY = re.compile(rb"&(?!#|(?:amp|lt|gt|quot|apos);)")
_STANDALONE = re.compile(rb"""\sstandalone\s*=\s*["']yes["']""")


class XmlReader:
    def __init__(self, entities: Entities, keeps_comments: bool = False) -> None:
        self._entities = entities
        self._keeps_comments = keeps_comments

    def parse(self, resource: Resource, limit: int) -> etree._Element:
        [(_, root)] = self._parse(resource, (), None, limit)
        return cast(etree._Element, root)

    def events(
        self, resource: Resource, *kinds: str, tag: Any = None
    ) -> Iterator[tuple[str, etree._Element]]:
        return (pair for pair in self._parse(resource, kinds, tag, None) if pair[0] != "close")

    def root_children(self, resource: Resource) -> Iterator[etree._Element | str]:
        """Each child of the root, and any text between them. A child is freed on the next step."""
        root: Any = None
        # Python sees only the root's tag, and takes the finished children after each block.
        name = next(self.events(resource, "start"))[1].tag
        for event, element in self._parse(resource, ("start", "block"), name, None):
            if root is None:
                root = element if event == "start" else None
            elif event != "start":
                yield from _finished_children(root, is_complete=event == "close")

    def named_records(self, resource: Resource, *names: str) -> Iterator[etree._Element]:
        """The outermost elements of some names, in any namespace. Each is then freed."""
        patterns = [f"{{*}}{name.rpartition(':')[2]}" for name in names]
        for _, element in self.events(resource, "end", tag=patterns):
            if next(element.iterancestors(patterns), None) is None:
                yield element
                _release(element)

    def _parse(
        self, resource: Resource, kinds: tuple[str, ...], tag: Any, limit: int | None
    ) -> Iterator[tuple[str, Any]]:
        """lxml's events; then "block" after each block, if asked for, and "close" with the root."""
        if limit and resource.size > limit:
            raise _too_large(limit)
        with resource.open() as stream:
            blocks = iter(lambda: stream.read(_BLOCK), b"")
            head, encoding = next(blocks, b""), None
            is_whole = len(head) < _BLOCK
            # Editors change the encoding but not the declaration, and a server may state it.
            is_undeclared = resource.charset and b"encoding" not in head.partition(b">")[0]
            if wide := _WIDE.get(head[:2]) or (is_undeclared and resource.encoding):
                blocks = (
                    text.encode()
                    for text in codecs.iterdecode(chain([head], blocks), wide, "replace")
                )
                head, encoding = next(blocks, b"").removeprefix(codecs.BOM_UTF8), "utf-8"
            elif head.startswith(codecs.BOM_UTF8):
                head, encoding = head.removeprefix(codecs.BOM_UTF8), "utf-8"
            needs_dtd = not is_whole or bool(_NAMED_ENTITY.search(head))
            resolver = _DeclarationsOnly(self._entities)
            options: dict[str, Any] = {
                "encoding": encoding,
                "load_dtd": needs_dtd,
                "resolve_entities": True,  # through the resolver, which reads nothing
                "huge_tree": True,  # allows texts over 10 MB, but still no entity bombs
                "remove_comments": not self._keeps_comments,
                "remove_pis": not self._keeps_comments,
                "collect_ids": False,
            }
            lxml_kinds: Any = [kind for kind in kinds if kind != "block"]
            parser = etree.XMLPullParser(
                lxml_kinds or ["end"], tag=tag if kinds else "{none}none", **options
            )
            parser.resolvers.add(resolver)
            size = 0
            try:
                for block in chain(
                    [_with_doctype(head.lstrip()) if needs_dtd else head.lstrip()], blocks
                ):
                    if limit and (size := size + len(block)) > limit:
                        raise _too_large(limit)
                    parser.feed(block)
                    yield from parser.read_events()
                    if "block" in kinds:
                        yield "block", None
                root = parser.close()
            except etree.XMLSyntaxError as error:
                raise UnusableInput(_explain(error, resolver)) from error
            yield from parser.read_events()
            yield "close", root


class _DeclarationsOnly(etree.Resolver):
    """Where an input expects the content of an external entity, declarations are a syntax error."""

    NAME = "urn:docmill:declarations"

    def __init__(self, entities: Entities) -> None:
        self.last_asked = ""
        self._entities = entities

    def resolve(self, url: str | None, public: str | None, context: Any, /) -> Any:
        self.last_asked = url or ""
        return self.resolve_string(
            self._entities.declarations(self.last_asked, public), context, base_url=self.NAME
        )


def _with_doctype(head: bytes) -> bytes:
    """Make the file ask for a DTD, since only then does the parser take entities from outside."""
    prolog: Any = _PROLOG.match(head)
    declaration = prolog["declaration"] or b""
    missing = (
        b""
        if prolog["external"]
        else b' SYSTEM "entities"'
        if prolog["doctype"]
        else b'<!DOCTYPE x SYSTEM "entities">'
    )
    if not prolog["doctype"] and head.startswith((b"<!--", b"<?"), prolog.end()):
        missing = b""  # the prolog is longer than the block, and may yet have a DOCTYPE
    return (
        _STANDALONE.sub(b"", declaration)
        + head[len(declaration) : prolog.end()]
        + missing
        + head[prolog.end() :]
    )


def _explain(error: etree.XMLSyntaxError, resolver: _DeclarationsOnly) -> str:
    message = error.msg
    if error.filename == resolver.NAME:
        return f"it includes the external entity {resolver.last_asked}, and those are never read"
    if "not defined" in message and "Entity" in message:
        return (
            f"{message}; the DTD that a file names is never read, so name it in 'dtd' or 'catalog'"
        )
    if "Text node too long" in message:
        return "one text in it is longer than the limit of 1,000 MB"
    if "Excessive depth" in message:
        return TOO_DEEP
    if "Invalid bytes" in message:
        message += "; its XML declaration must name the encoding that it was saved in"
    return f"it is not well-formed XML: {message}"


def _too_large(limit: int) -> UnusableInput:
    return limits.too_large(limit, " for XML that is read whole; set 'records' to stream it")


def _finished_children(root: etree._Element, is_complete: bool) -> Iterator[etree._Element | str]:
    """The parser may still be adding to the last child, or to the text after it."""
    children = list(root) if is_complete else list(root)[:-1]
    if (children or is_complete) and root.text:
        if not root.text.isspace():
            yield root.text.strip()
        root.text = None
    for child in children:
        yield child
        if child.tail and not child.tail.isspace():
            yield child.tail.strip()
    count = len(children)
    children.clear()  # lxml frees an element at once only if Python holds no reference to it
    del root[:count]


def _release(element: etree._Element) -> None:
    """Free a record and all that came before it, so that memory follows the record."""
    element.clear(keep_tail=True)
    node = element
    while (parent := node.getparent()) is not None:
        while node.getprevious() is not None:
            del parent[0]
        node = parent
