"""Merge sorted files of statements into graph.nq, with little in memory."""

import heapq
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path

from docmill.accounts import GraphAccount
from docmill.joins import joined_statements

_OPEN_AT_ONCE = 200  # below the smallest common limit on open files


def merge_graph(shards: Sequence[Path], joins: Sequence[Path], graph: Path, account: Path) -> None:
    joined = sorted(line.encode() for line in joined_statements(joins))
    GraphAccount(triples=merge_lines(shards, graph, joined)).save(account)


def merge_lines(shards: Sequence[Path], destination: Path, more: Iterable[bytes] = ()) -> int:
    """Merge sorted files and lines, leaving out repeats, and count the lines."""
    with tempfile.TemporaryDirectory(dir=shards[0].parent) as scratch:
        pending, rounds = list(shards), 0
        while len(pending) > _OPEN_AT_ONCE:
            rounds += 1
            combined = Path(scratch, str(rounds))
            _merge(pending[:_OPEN_AT_ONCE], [], combined)
            pending = [*pending[_OPEN_AT_ONCE:], combined]
        return _merge(pending, more, destination)


def _merge(paths: Sequence[Path], more: Iterable[bytes], destination: Path) -> int:
    count = 0
    with ExitStack() as files, destination.open("wb") as merged:
        streams = [files.enter_context(path.open("rb")) for path in paths]
        for line, _ in groupby(heapq.merge(more, *streams)):
            merged.write(line)
            count += 1
    return count
