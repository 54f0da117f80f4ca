"""Which of a shard's statements each document gave."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress, count
from pathlib import Path
from typing import NamedTuple

from docmill.joins import Child, completed, parent_subjects

_BLOCK = 1 << 20


class Owner(NamedTuple):
    id: str  # "" for a mapping's file source
    url: str


@dataclass
class Share:
    lines: set[int] = field(default_factory=set)  # by their place among the shard's
    children: set[Child] = field(default_factory=set)


class DocumentGraph(NamedTuple):
    id: str
    url: str
    lines: list[bytes]  # sorted, as in graph.nq


def write_shard(
    lines: Sequence[str], shares: Mapping[Owner, Share], graph: Path, owners: Path
) -> None:
    # The order of code points is also that of their UTF-8 bytes.
    order = sorted(range(len(lines)), key=lines.__getitem__)
    with graph.open("wb", _BLOCK) as statements:
        statements.writelines(map(str.encode, map(lines.__getitem__, order)))
    numbers = dict(zip(order, count()))
    with owners.open("w", encoding="utf-8") as stream:
        for owner, share in sorted(shares.items()):
            own = sorted(map(numbers.__getitem__, share.lines))
            print(json.dumps([*owner, own, sorted(share.children)]), file=stream)


def read_document_graphs(
    shards: Iterable[tuple[Path, Path]],
    joins: Iterable[Path],
    is_wanted: Callable[[bytes], bool] | None = None,
) -> Iterator[DocumentGraph]:
    """`shards` pairs each file of statements with its owners; `joins` are the whole dataset's.

    A statement that a join gives belongs to the document of the row that asked for it.
    With `is_wanted`, there are only the lines that pass, and the documents that have any.
    """
    subjects = parent_subjects(joins)
    for graph, owners in shards:
        with graph.open("rb", _BLOCK) as stream:
            lines = stream.readlines()
        wanted = set(compress(count(), map(is_wanted, lines) if is_wanted else lines))
        for owner in owners.read_bytes().splitlines():
            document_id, url, numbers, children = json.loads(owner)
            own = {lines[number] for number in wanted.intersection(numbers)}
            if children:
                own.update(filter(is_wanted, map(str.encode, completed(children, subjects))))
            if own or not is_wanted:
                yield DocumentGraph(document_id, url, sorted(own))
