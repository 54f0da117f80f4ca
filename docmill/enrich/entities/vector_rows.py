"""Which row of a model's vectors each word has."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from srsly import msgpack


class VectorRows(Mapping[int, int]):
    """Sorted arrays. A dict of so many words is slow to build, and a job looks up few of them."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as stream:
            numbers = msgpack.Unpacker(stream)
            pairs = np.fromiter(numbers, np.uint64, 2 * numbers.read_map_header())
        keys, rows = pairs[::2], pairs[1::2]
        order = keys.argsort()
        self._keys, self._rows = keys[order].data, rows[order].data

    def __getitem__(self, key: int) -> int:
        place = bisect_left(self._keys, key)
        if place == len(self._keys) or self._keys[place] != key:
            raise KeyError(key)
        return self._rows[place]

    def __iter__(self) -> Iterator[int]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)
