"""The small index beside each AXML file, from which shards are planned."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class Entry(NamedTuple):
    """Where one converted document lies in its AXML file."""

    source: str
    group_id: str
    digest: str
    offset: int
    length: int
    page: str  # its name in the part's page store, or "" if it came from no page

    def to_line(self) -> bytes:
        return json.dumps(self).encode() + b"\n"


def read(path: Path) -> Iterator[Entry]:
    with path.open("rb") as lines:
        for line in lines:
            yield Entry(*json.loads(line))
