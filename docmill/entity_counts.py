"""How often each entity is mentioned. Shards write sorted lines, which add up in one pass."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from docmill.document import Document


class EntityCount(NamedTuple):
    mentions: int
    documents: int
    type: str
    name: str


def to_lines(documents: Iterable[Document]) -> list[bytes]:
    mentions, mentioning = Counter[str](), Counter[str]()
    labels: dict[str, tuple[str, str]] = {}
    for document in documents:
        ids = [entity.id for entity in document.entities or ()]
        mentions.update(ids)
        mentioning.update(set(ids))
        labels |= {own.id: (own.type, own.name or own.text) for own in document.entities or ()}
    lines = (
        f"{iri}\t{mentions[iri]}\t{mentioning[iri]}\t{_one_line(kind)}\t{_one_line(name)}\n"
        for iri, (kind, name) in labels.items()
    )
    return sorted(line.encode("utf-8", "replace") for line in lines)


def totals(shards: Iterable[Iterable[bytes]]) -> Iterator[EntityCount]:
    rows = (line[:-1].split(b"\t") for line in heapq.merge(*shards))
    for _, of_entity in groupby(rows, itemgetter(0)):
        mentions = documents = 0
        for row in of_entity:
            mentions += int(row[1])
            documents += int(row[2])
        yield EntityCount(mentions, documents, row[3].decode(), row[4].decode())


def _one_line(text: str) -> str:
    return " ".join(text.split())
