"""The small index beside each AXML file, from which shards are planned."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_as_json = json.JSONEncoder().encode


class Entry(NamedTuple):
    """Where one converted document lies in its AXML file."""

    group_id: str
    digest: str
    offset: int
    length: int
    original: str  # its name in the part's store of originals, or "" if none is kept

    def to_line(self) -> bytes:
        group_id, digest, offset, length, original = self
        quoted = _as_json(group_id)
        return f'[{quoted}, "{digest}", {offset}, {length}, "{original}"]\n'.encode()


def shift_line(distance: int) -> bytes:
    """A line which says that the documents after it lie further on than their entries state."""
    return b"%d\n" % distance


def read(path: Path) -> Iterator[Entry]:
    distance = 0
    with path.open(encoding="ascii") as lines:
        for values in map(json.loads, lines):
            if isinstance(values, int):
                distance = values
            else:
                group_id, digest, offset, length, original = values
                yield Entry(group_id, digest, offset + distance, length, original)
