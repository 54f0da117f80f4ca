"""Merge sorted files of statements into graph.nq, with little in memory."""

import tempfile
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import compress
from operator import ne
from pathlib import Path

from docmill.accounts import GraphAccount
from docmill.joins import joined_statements

_OPEN_AT_ONCE = 200  # below the smallest common limit on open files
_BLOCK = 1 << 16
_LINES = 500  # about as much


def merge_graph(shards: Sequence[Path], joins: Sequence[Path], graph: Path, account: Path) -> None:
    joined = sorted(line.encode() for line in joined_statements(joins))
    GraphAccount(triples=merge_lines(shards, graph, joined)).save(account)


def merge_lines(shards: Sequence[Path], destination: Path, more: Sequence[bytes] = ()) -> int:
    """Merge sorted files and lines, leaving out repeats, and count the lines."""
    with tempfile.TemporaryDirectory(dir=shards[0].parent) as scratch:
        pending, rounds = list(shards), 0
        while len(pending) > _OPEN_AT_ONCE:
            rounds += 1
            combined = Path(scratch, str(rounds))
            _merge(pending[:_OPEN_AT_ONCE], [], combined)
            pending = [*pending[_OPEN_AT_ONCE:], combined]
        return _merge(pending, more, destination)


def _merge(paths: Sequence[Path], more: Sequence[bytes], destination: Path) -> int:
    count = 0
    with ExitStack() as files, destination.open("wb") as merged:
        streams = [files.enter_context(path.open("rb", _BLOCK)) for path in paths]
        blocks = [iter(partial(stream.readlines, _BLOCK), []) for stream in streams]
        pieces = (list(more[start : start + _LINES]) for start in range(0, len(more), _LINES))
        for lines in _in_order([pieces, *blocks]):
            count += len(lines)
            merged.write(b"".join(lines))
    return count


def _in_order(sources: Sequence[Iterator[list[bytes]]]) -> Iterator[list[bytes]]:
    """Sorting a block from each source is several times as fast as a heap of single lines."""
    held = [(block, source) for source in sources if (block := next(source, None))]
    written = b""
    while held:
        last = min(block[-1] for block, _ in held)  # nothing unread can come before it
        lines = []
        for block, source in held:
            if cut := bisect_right(block, last):
                lines += block[:cut]
                del block[:cut]
                block += next(source, []) if sum(map(len, block)) < _BLOCK else []
        held = [pair for pair in held if pair[0]]
        lines.sort()
        yield list(compress(lines, map(ne, lines, [written, *lines], strict=False)))
        written = last
