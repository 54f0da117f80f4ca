"""Parse XML that cannot be trusted: whole, or one record at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lxml import etree

from docmill.convert.converter import Resource
from docmill.errors import UnusableInput

_SAFELY: dict[str, Any] = {
    "resolve_entities": "internal",
    "no_network": True,
    "load_dtd": False,
    "huge_tree": True,  # lifts the 10 MB limit on a text; libxml2 still stops entity bombs
}


@contextmanager
def _rejecting_malformed_xml() -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        reason = f"it is not well-formed XML: {error.msg}"
        if "Entity" in error.msg and "not defined" in error.msg:
            reason += " (external entities and DTDs are never read)"
        raise UnusableInput(reason) from error


def parse(resource: Resource) -> etree._ElementTree:
    with resource.open() as stream, _rejecting_malformed_xml():
        parser: etree.XMLParser = etree.XMLParser(**_SAFELY)
        return etree.parse(stream, parser, base_url=resource.url)


def events(
    resource: Resource, *kinds: Any, tag: Any = None
) -> Iterator[tuple[str, etree._Element]]:
    with resource.open() as stream, _rejecting_malformed_xml():
        yield from etree.iterparse(
            stream, kinds, tag=tag, remove_comments=True, remove_pis=True, **_SAFELY
        )


def root_children(resource: Resource) -> Iterator[etree._Element | str]:
    """Each child of the root, and any text between them. A child is freed on the next step."""
    depth = 0
    for event, element in events(resource, "start", "end"):
        depth += 1 if event == "start" else -1
        if event == "start" or depth > 1:
            continue
        root = element.getparent() if depth else element
        previous = element.getprevious() if depth else next(reversed(element), None)
        if loose := ((root.text if previous is None else previous.tail) or "").strip():  # type: ignore[union-attr]
            yield loose
        if depth:
            yield element
            _release(element)


def named_records(resource: Resource, name: str) -> Iterator[etree._Element]:
    """The outermost elements of a name, in any namespace. Each is dropped like a root child."""
    pattern = f"{{*}}{name.rpartition(':')[2]}"
    found = False
    for _, element in events(resource, "end", tag=pattern):
        if next(element.iterancestors(pattern), None) is None:
            found = True
            yield element
            _release(element)
    if not found:
        raise UnusableInput(f"it has no <{name}> element, which the setting 'records' asks for")


def _release(element: etree._Element) -> None:
    """Free a record and all that came before it, so that memory follows the record."""
    element.clear(keep_tail=True)
    node = element
    while (parent := node.getparent()) is not None:
        while node.getprevious() is not None:
            del parent[0]
        node = parent
