"""The files that converting a part gives, and from which shards are planned."""

from pathlib import Path
from typing import NamedTuple, Self


class PartFiles(NamedTuple):
    axml: Path
    entries: Path
    originals: Path
    account: Path

    @classmethod
    def inside(cls, folder: Path) -> Self:
        return cls(*(folder / name for name in cls._fields))
