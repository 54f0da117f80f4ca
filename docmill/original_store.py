"""A part's or a shard's originals, end to end in one file, followed by an index.

A zip file would take longer over each small entry than converting the record did.
"""

import json
import os
from compression import zstd
from pathlib import Path
from typing import Literal, Self

from docmill.original import Original

_PLACE_OF_INDEX = b"\n%020d"
_WORTH_COMPRESSING = 2_000  # bytes


class OriginalStore:
    """Each is named by its hash, and compressed alone so that it can be copied as it is."""

    def __init__(self, path: Path, mode: Literal["r", "w"] = "r") -> None:
        self._file = path.open("rb") if mode == "r" else path.open("wb")
        self._places: dict[str, tuple[int, int]] = {}
        self._of_document: dict[str, list[str]] = {}
        self._last_read: tuple[str, Original] | None = None  # the rows of one table share theirs
        self._size = 0
        if mode == "r":
            self._file.seek(-len(_PLACE_OF_INDEX % 0), os.SEEK_END)
            self._file.seek(int(self._file.read()))
            self._places, self._of_document = json.loads(self._file.readline())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._file as file:
            if file.writable():
                index = json.dumps([self._places, self._of_document]).encode()
                file.write(index + _PLACE_OF_INDEX % self._size)

    def add(self, original: Original) -> str:
        if original.digest not in self._places:
            data = original.serialized
            is_large = len(data) >= _WORTH_COMPRESSING
            self._write(original.digest, zstd.compress(data, level=1) if is_large else data)
        return original.digest

    def copy(self, source: OriginalStore, name: str, document_id: str) -> None:
        """Take over an original as one of those that a joined document came from."""
        self._copy(source, name)
        self._of_document.setdefault(document_id, []).append(name)

    def copy_all(self, source: OriginalStore) -> None:
        for name in source._places:
            self._copy(source, name)

    def of_document(self, document_id: str) -> list[Original]:
        return list(map(self._read, dict.fromkeys(self._of_document.get(document_id, []))))

    def _copy(self, source: OriginalStore, name: str) -> None:
        if name not in self._places:
            self._write(name, source._stored(name))

    def _read(self, name: str) -> Original:
        if self._last_read is None or self._last_read[0] != name:
            data = self._stored(name)
            is_plain = data.startswith(b"{")
            self._last_read = name, Original.from_bytes(data if is_plain else zstd.decompress(data))
        return self._last_read[1]

    def _stored(self, name: str) -> bytes:
        start, size = self._places[name]
        self._file.seek(start)
        return self._file.read(size)

    def _write(self, name: str, data: bytes) -> None:
        self._places[name] = self._size, len(data)
        self._size += self._file.write(data)
