"""Which of a shard's statements each document gave."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from docmill.joins import Child, completed, parent_subjects


class Owner(NamedTuple):
    id: str  # "" for a mapping's file source
    url: str


@dataclass
class Share:
    lines: set[str] = field(default_factory=set)
    children: set[Child] = field(default_factory=set)


class DocumentGraph(NamedTuple):
    id: str
    url: str
    lines: list[bytes]  # sorted, as in graph.nq


def write_shard(shares: Mapping[Owner, Share], graph: Path, owners: Path) -> None:
    # The order of code points is also that of their UTF-8 bytes.
    lines = sorted({line for share in shares.values() for line in share.lines})
    graph.write_text("".join(lines), "utf-8", newline="")
    numbers = {line: number for number, line in enumerate(lines)}
    with owners.open("w", encoding="utf-8") as stream:
        for owner, share in sorted(shares.items()):
            own = sorted(map(numbers.__getitem__, share.lines))
            print(json.dumps([*owner, own, sorted(share.children)]), file=stream)


def read_document_graphs(
    shards: Iterable[tuple[Path, Path]], joins: Iterable[Path]
) -> Iterator[DocumentGraph]:
    """`shards` pairs each file of statements with its owners; `joins` are the whole dataset's.

    A statement that a join gives belongs to the document of the row that asked for it.
    """
    subjects = parent_subjects(joins)
    for graph, owners in shards:
        with graph.open("rb") as stream:
            lines = stream.readlines()
        for document_id, url, numbers, children in map(
            json.loads, owners.read_bytes().splitlines()
        ):
            own = {lines[number] for number in numbers} | set(
                map(str.encode, completed(children, subjects))
            )
            yield DocumentGraph(document_id, url, sorted(own))
