"""The small index beside each AXML file, from which shards are planned."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class Entry(NamedTuple):
    """Where one converted document lies in its AXML file."""

    group_id: str
    digest: str
    offset: int
    length: int
    original: str  # its name in the part's store of originals, or "" if none is kept

    def to_line(self) -> bytes:
        group_id, digest, offset, length, original = self
        return f'[{json.dumps(group_id)}, "{digest}", {offset}, {length}, "{original}"]\n'.encode()


def read(path: Path) -> Iterator[Entry]:
    with path.open(encoding="ascii") as lines:
        for line in lines:
            yield Entry(*json.loads(line))
