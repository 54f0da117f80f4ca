"""Parse XML that cannot be trusted: whole, or one record at a time."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, cast

from lxml import etree

from docmill.convert import limits
from docmill.convert.resource import Resource
from docmill.convert.xml.entities import Entities
from docmill.errors import TOO_DEEP, UnusableInput

_BLOCK = 1 << 16
_OPENING = 1 << 11  # parsed first, since a caller often wants only the first tags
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
_CLAIMS_WIDE = re.compile(
    rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?:utf-?(?:16|32)|ucs|unicode)""", re.I
)
_NAMED_ENTITY = re.compile(rb"&(?!#|(?:amp|lt|gt|quot|apos);)")
_STANDALONE = re.compile(rb"""\sstandalone\s*=\s*["']yes["']""")


class XmlReader:
    def __init__(
        self,
        entities: Entities,
        keeps_comments: bool = False,
        adds_defaults: bool = False,
        collects_ids: bool = False,
    ) -> None:
        """Default attributes and IDs come only from the file's own DOCTYPE."""
        self._entities = entities
        self._keeps_comments = keeps_comments
        self._adds_defaults = adds_defaults
        self._collects_ids = collects_ids

    def parse(self, resource: Resource, limit: int) -> etree._Element:
        [(_, root)] = self._parse(resource, (), None, limit)
        return cast(etree._Element, root)

    def opening(self, resource: Resource, count: int) -> list[etree._Element]:
        """The first few elements, which may lack their content."""
        if _is_small(resource):
            return list(islice(self.parse(resource, _BLOCK).iter("*"), count))
        events = self._parse(resource, ("start",), None, None)
        return [element for event, element in islice(events, count) if event == "start"]

    def root_children(self, resource: Resource) -> Iterator[etree._Element | str]:
        """Each child of the root, and any text between them. A child is freed on the next step."""
        for root, is_complete in self._growing(resource):
            yield from _finished_children(root, is_complete)

    def named_records(self, resource: Resource, *names: str) -> Iterator[etree._Element]:
        return chain.from_iterable(self.record_batches(resource, *names))

    def record_batches(self, resource: Resource, *names: str) -> Iterator[list[etree._Element]]:
        """The outermost elements of some names, in any namespace. Each batch is then freed.

        The parser has finished with them, so they may be moved.
        """
        patterns = [f"{{*}}{name.rpartition(':')[2]}" for name in names]
        was_open = None
        for root, is_complete in self._growing(resource):
            open_record = None if is_complete else _last_record(root, patterns)
            if open_record is not None and open_record is was_open:
                continue  # or a long record would be searched after each of its blocks
            was_open = open_record
            if batch := [own for own in _outermost(root, patterns) if own is not open_record]:
                yield batch
            while batch:
                batch.pop().clear()  # removing one that is still referenced can be quadratic
            if not is_complete:
                _prune(root, open_record)

    def _growing(self, resource: Resource) -> Iterator[tuple[etree._Element, bool]]:
        """The root as far as it has been parsed, block by block, and whether it is complete."""
        root = None
        if _is_small(resource):
            events = self._parse(resource, ("block",), None, None)
        else:  # Python sees only the root's tag: an event for each record doubles the time
            events = self._parse(
                resource, ("start", "block"), self.opening(resource, 1)[0].tag, None
            )
        for event, element in events:
            root = element if root is None else root
            if root is not None and event != "start":
                yield root, event == "close"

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
            if wide := _WIDE.get(head[:2]) or _true_encoding(resource, head):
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
                "attribute_defaults": self._adds_defaults and b"<!ATTLIST" in head,
                "collect_ids": self._collects_ids and not kinds,  # a repeated ID is then an error
            }
            lxml_kinds: Any = [kind for kind in kinds if kind != "block"]
            parser = etree.XMLPullParser(lxml_kinds, tag=tag, **options)
            parser.resolvers.add(resolver)
            size, head = 0, _with_doctype(head.lstrip()) if needs_dtd else head.lstrip()
            try:
                for block in chain([head[:_OPENING], head[_OPENING:]], blocks):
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


def _true_encoding(resource: Resource, head: bytes) -> str:
    """The encoding, where the declaration is missing or cannot be right."""
    is_declared = b"encoding" in head.partition(b">")[0]
    # A converter's text keeps the declaration of the bytes that it was made from.
    is_stated = resource.charset and not (is_declared and resource.is_original)
    return resource.encoding if is_stated or _CLAIMS_WIDE.match(head) else ""


def _is_small(resource: Resource) -> bool:
    """Streaming a file of one block saves no memory, and costs several times the time."""
    return resource.size < _BLOCK and not _is_longer_than(resource, _BLOCK // 4)


def _is_longer_than(resource: Resource, size: int) -> bool:
    """By reading, since a compressed file's own size says little."""
    with resource.open() as stream:
        return len(stream.read(size + 1)) > size


def _with_doctype(head: bytes) -> bytes:
    """Make the file ask for a DTD, since only then does the parser take entities from outside."""
    prolog: Any = _PROLOG.match(head)
    declaration = prolog["declaration"] or b""
    if prolog["doctype"]:
        missing = b"" if prolog["external"] else b' SYSTEM "entities"'
    elif head.startswith((b"<!--", b"<?"), prolog.end()):
        missing = b""  # the prolog is longer than the block, and may yet have a DOCTYPE
    else:
        missing = b'<!DOCTYPE x SYSTEM "entities">'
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
        # Removing an element that is still referenced takes time quadratic in its size.
        child.clear()
    count = len(children)
    children.clear()  # lxml frees an element at once only if Python holds no reference to it
    del root[:count]


def _last_record(root: etree._Element, patterns: list[str]) -> etree._Element | None:
    """The record that the parser may still be adding to."""
    leaf = root
    while (child := next(reversed(leaf), None)) is not None:
        leaf = child
    itself, above = leaf.iter(*patterns), leaf.iterancestors(*patterns)
    return [None, *itself, *above][-1]


def _outermost(root: etree._Element, patterns: list[str]) -> list[etree._Element]:
    records, known_parent = [], root
    for element in root.iter(*patterns):
        if element is root:
            return [root]
        parent: Any = element.getparent()
        if parent is known_parent or next(element.iterancestors(*patterns), None) is None:
            records.append(element)
            known_parent = parent
    return records


def _prune(node: etree._Element, open_record: etree._Element | None) -> None:
    """Free all that is finished. The parser may still be adding to each last child."""
    while node is not open_record and len(node):
        del node[:-1]
        node = node[0]
