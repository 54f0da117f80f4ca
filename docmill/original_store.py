"""A part's or a shard's originals, in one zip file."""

import json
import zlib
from pathlib import Path
from typing import Literal, Self
from zipfile import ZipFile, ZipInfo

from docmill.original import Original

_OWNERS = "owners.json"


class OriginalStore:
    """Each is named by its hash, and compressed alone so that it can be copied as it is."""

    def __init__(self, path: Path, mode: Literal["r", "w"] = "r") -> None:
        self._zip = ZipFile(path, mode)
        self._written: set[str] = set()
        self._of_document: dict[str, list[str]] = (
            json.loads(self._zip.read(_OWNERS)) if mode == "r" else {}
        )
        self._last_read: tuple[str, Original] | None = None  # the rows of one table share theirs

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._zip.mode == "w":
            self._write(_OWNERS, json.dumps(self._of_document).encode())
        self._zip.close()

    def add(self, original: Original) -> str:
        if original.digest not in self._written:
            self._write(original.digest, zlib.compress(original.to_bytes(), level=1))
        return original.digest

    def copy(self, source: "OriginalStore", name: str, document_id: str) -> None:
        """Take over an original as one of those that a joined document came from."""
        if name not in self._written:
            self._write(name, source._zip.read(name))
        self._of_document.setdefault(document_id, []).append(name)

    def of_document(self, document_id: str) -> list[Original]:
        return list(map(self._read, dict.fromkeys(self._of_document.get(document_id, []))))

    def _read(self, name: str) -> Original:
        if self._last_read is None or self._last_read[0] != name:
            self._last_read = name, Original.from_bytes(zlib.decompress(self._zip.read(name)))
        return self._last_read[1]

    def _write(self, name: str, data: bytes) -> None:
        self._written.add(name)
        self._zip.writestr(ZipInfo(name), data)  # a bare ZipInfo carries no clock time
