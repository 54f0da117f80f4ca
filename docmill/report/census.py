"""Count the nodes of each class, and how many of them have each property, in one pass."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypedDict

from docmill.nquads import RDF_TYPE

_NODES_AT_ONCE = 20_000
_MOST_CLASSES = 40
_MOST_PROPERTIES = 20


class ClassCount(TypedDict):
    iri: str  # "" for nodes without a class
    nodes: int
    property_count: int
    properties: list[tuple[str, int]]  # the commonest, each with the nodes that have it


class Census(TypedDict):
    count: int
    largest: list[ClassCount]


def take_census(sorted_lines: Iterable[bytes]) -> Census:
    nodes = Counter[bytes]()
    having: dict[bytes, Counter[bytes]] = defaultdict(Counter)
    outlines = _outlines(sorted_lines)
    # Most nodes are alike, so each outline is taken apart once.
    while alike := Counter(islice(outlines, _NODES_AT_ONCE)):
        for (classes, properties), count in alike.items():
            for name in set(classes) or [b""]:
                nodes[name] += count
                having[name].update(dict.fromkeys(properties, count))
    largest = [
        ClassCount(
            iri=name[1:-1].decode(),
            nodes=count,
            property_count=len(having[name]),
            properties=[
                (own[1:-1].decode(), share)
                for own, share in having[name].most_common(_MOST_PROPERTIES)
            ],
        )
        for name, count in nodes.most_common(_MOST_CLASSES)
    ]
    return Census(count=len(nodes), largest=largest)


def _outlines(lines: Iterable[bytes]) -> Iterator[tuple[tuple[bytes, ...], tuple[bytes, ...]]]:
    """Each subject's classes and properties."""
    current = b""
    classes: list[bytes] = []
    properties: dict[bytes, None] = {}
    for line in lines:
        subject, predicate, rest = line.split(b" ", 2)
        if subject != current:
            if current:
                yield tuple(classes), tuple(properties)
            current, classes, properties = subject, [], {}
        if predicate == RDF_TYPE and rest.startswith(b"<"):
            classes.append(rest[: rest.index(b" ")])
        else:
            properties[predicate] = None
    if current:
        yield tuple(classes), tuple(properties)
