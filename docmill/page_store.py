"""The HTML that documents came from, kept for mappings that read `__XHTML__`."""

import zlib
from collections import defaultdict
from pathlib import Path
from types import TracebackType
from typing import Literal, Self
from zipfile import ZipFile, ZipInfo

from docmill.digests import digest


class PageStore:
    """A zip file of pages, each compressed on its own so that it can be copied as it is."""

    def __init__(self, path: Path, mode: Literal["r", "w"] = "r") -> None:
        self._zip = ZipFile(path, mode)
        self._names = set(self._zip.namelist())
        self._of_document: dict[str, list[str]] = defaultdict(list)
        for name in self._zip.namelist():
            self._of_document[name.partition("/")[0]].append(name)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._zip.close()

    def add(self, html: str) -> str:
        """Store a page, and return its name, which is a hash of it."""
        data = html.encode()
        name = digest(data)
        if name not in self._names:
            self._write(name, zlib.compress(data, level=1))
        return name

    def copy(self, source: "PageStore", name: str, document_id: str) -> None:
        """Take over a page as one of those that a joined document came from."""
        self._write(f"{digest(document_id)}/{name}", source._zip.read(name))

    def pages_of(self, document_id: str) -> list[str]:
        names = self._of_document.get(digest(document_id), [])
        return [zlib.decompress(self._zip.read(name)).decode() for name in names]

    def _write(self, name: str, compressed: bytes) -> None:
        if name not in self._names:
            self._names.add(name)
            self._zip.writestr(ZipInfo(name), compressed)  # a bare ZipInfo carries no clock time
