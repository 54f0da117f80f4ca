"""A document with the tree of values that functions have derived from it."""

import math
from base64 import b64encode
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

from docmill.document import Document, Entity
from docmill.enrich.functions.elements import Element
from docmill.enrich.functions.function import Function
from docmill.errors import DocmillError, is_machine_trouble
from docmill.original import Original

_RESERVED = ("record", "errors", "document")
type FindEntities = Callable[[str], Sequence[Entity]]


class Failure(NamedTuple):
    function: str
    value: str
    reason: str


@dataclass(eq=False)
class Node:
    value: Any
    record: Record
    payload: Node | None = None  # the one that it derives from
    original: Original | None = None  # if it is a payload
    results: dict[Hashable, Result] = field(default_factory=dict)
    is_shown: bool = False

    @cached_property
    def element(self) -> Element:
        """The value as markup, parsed at most once. It is HTML unless it is an XML payload."""
        if isinstance(self.value, Element):
            return self.value
        whole = self.payload and self.payload.original
        if whole and whole.is_xml and (self.original or self.value is whole.text):
            from docmill.enrich.functions.xml_elements import XmlElement

            return XmlElement.parse(whole.text)
        return Element.parse(self.text)

    @property
    def text(self) -> str:
        return self.original.text if self.original else as_text(self.value)

    def _child(self, value: Any) -> Node:
        if not isinstance(value, Original):
            return Node(value, self.record, self.payload)
        node = Node(value.payload, self.record, original=value)
        node.payload = node
        return node

    def apply(self, function: Function[Any]) -> list[Node]:
        if function.step not in self.results:
            try:
                computed = function.compute(self)
                if isinstance(computed, Iterator | set | frozenset):
                    computed = (
                        list(computed) if isinstance(computed, Iterator) else sorted(computed)
                    )
            except Exception as error:
                if isinstance(error, DocmillError) or is_machine_trouble(error):
                    raise
                computed = None
                value = "" if self.value is self.record else as_text(self.value)[:200]
                self.record.failures.append(
                    Failure(function.name, value, f"{type(error).__name__}: {error}")
                )
            values = computed if isinstance(computed, list) else [computed]
            nodes = [self._child(value) for value in values if value is not None]
            self.results[function.step] = Result(function.name, nodes, isinstance(computed, list))
        return self.results[function.step].nodes

    def follow(self, function: Function[Any], skip: int = 0) -> list[Node]:
        """Run a function and its sources from here, apart from the first `skip` of them."""
        if len(function.steps) == skip:
            return [self]
        parents = self.follow(function.source, skip) if function.source else [self]
        return [node for parent in parents for node in parent.apply(function)]


class Result(NamedTuple):
    name: str
    nodes: list[Node]
    is_list: bool


class Record:
    """Each step runs at most once on a record, however many functions share it."""

    def __init__(
        self, document: Document, originals: Sequence[Original], find_entities: FindEntities
    ) -> None:
        self.document, self.originals, self.find_entities = document, originals, find_entities
        self.failures: list[Failure] = []
        self.root = Node(self, self)

    @property
    def url(self) -> str:
        return self.document.url

    @property
    def data(self) -> dict[str, Any]:
        """What an index says of a capture; of anything else, its URL."""
        capture = self.originals[0].capture if self.originals else {}
        return {"url": self.url, "id": self.document.id, **capture.get("record", {})}

    def values[T](self, function: Function[T]) -> list[T]:
        return [node.value for node in self.root.follow(function)]

    def value[T](self, function: Function[T]) -> T | None:
        """The first value, if there is one."""
        return next(iter(self.values(function)), None)

    def enrich(self, *functions: Function[Any]) -> Self:
        """Run functions, and have `to_json` show their values. Their sources' stay hidden."""
        for function in functions:
            for node in self.root.follow(function):
                node.is_shown = True
        return self

    def forget_fields(self) -> None:
        """After the document's fields change, functions read them anew. Old values stay shown."""
        results = self.root.results
        for step in [step for step, own in results.items() if own.name.startswith("fields.")]:
            results[object()] = results.pop(step)

    def to_json(self) -> dict[str, Any]:
        """Each value under the step that it derives from. A value that has children is `_`."""
        errors = (
            {"errors": [failure._asdict() for failure in self.failures]} if self.failures else {}
        )
        return {"record": self.data, **errors, **_children(self.root, _RESERVED)}


def as_text(value: Any) -> str:
    if isinstance(value, bytes):
        return b64encode(value).decode()
    return str(value).lower() if isinstance(value, bool) else str(value)


def plain(value: Any) -> Any:
    """A value in JSON's types."""
    if isinstance(value, dict):
        return {str(name): plain(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value if value is None or isinstance(value, str | int | float) else as_text(value)


def _children(node: Node, reserved: Sequence[str] = ()) -> dict[str, Any]:
    tree: dict[str, Any] = {}
    for result in node.results.values():
        if shown := list(_shown(result.nodes)):
            group, _, name = result.name.partition(".")
            branch = tree.setdefault(group, {}) if name else tree
            wanted = name or group
            # Two functions of one name, such as the first and all of a tag, get numbers.
            free = next(
                n
                for n in (wanted, *(f"{wanted}_{i}" for i in range(2, len(branch) + 3)))
                if n not in branch and (name or n not in reserved)
            )
            branch[free] = shown if result.is_list else shown[0]
    return tree


def _shown(nodes: list[Node]) -> Iterator[Any]:
    for node in nodes:
        children = _children(node)
        if node.is_shown:
            yield {"_": plain(node.value), **children} if children else plain(node.value)
        elif children:
            yield children
