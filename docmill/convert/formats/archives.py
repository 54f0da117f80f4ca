"""Compressed files and archives. Nothing is unpacked under the name that an archive gives it."""

import bz2
import gzip
import io
import lzma
import os
import re
import shutil
import tarfile
import tempfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import PurePosixPath
from typing import IO, Any, Self
from urllib.parse import quote

from docmill.convert import content_types, limits
from docmill.convert.converter import Converter, Rejected
from docmill.convert.formats.damage import DAMAGE, reporting_damage, require_whole
from docmill.convert.resource import Opener, Resource, with_query
from docmill.convert.turns import ALONE
from docmill.errors import UnusableInput

_OPENERS: dict[str, Callable[[IO[bytes]], Any]] = {
    content_types.GZIP: gzip.open,
    content_types.BZIP2: bz2.open,
    content_types.XZ: lzma.open,
}
_KEPT_IN_MEMORY = 8_000_000
_PROBE = 1 << 20
_ENCRYPTED = 0x1


class Decompressor(Converter):
    parameters = ()

    def convert(self, resource: Resource) -> Iterator[Resource]:
        name = re.sub(
            r"\.(t?)(gz|bz2|xz)$", lambda m: ".tar" if m[1] else "", resource.name, flags=re.I
        )
        furthest = 0

        def reached(position: int) -> None:
            nonlocal furthest  # a file that is read twice is paid for once
            resource.spend(max(0, position - furthest))
            furthest = max(furthest, position)

        expanded = replace(resource, open=lambda: io.BufferedReader(_Expanding(resource, reached)))
        if _starts_like_a_bomb(resource):
            with expanded.open() as stream:  # meets the limit long before a converter would
                while stream.read(_PROBE):
                    pass
        yield expanded.named(name)


def _starts_like_a_bomb(resource: Resource) -> bool:
    with resource.open() as packed:
        start = io.BytesIO(packed.read(_PROBE // limits.EXPANSION_RATIO))
    try:
        return len(_OPENERS[resource.content_type](start).read(_PROBE)) == _PROBE
    except DAMAGE:  # the start alone is usually cut short
        return False


class _Expanding(io.RawIOBase):
    def __init__(self, resource: Resource, reached: Callable[[int], None]) -> None:
        self._packed = resource.open()
        self._stream = _OPENERS[resource.content_type](self._packed)
        self._reached = reached

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with reporting_damage():
            count: int = self._stream.readinto(buffer)
        limits.check_expansion(self.tell(), self._packed.tell())
        self._reached(self.tell())
        return count

    def tell(self) -> int:
        return int(self._stream.tell())

    def close(self) -> None:
        self._packed.close()
        super().close()


class ZipConverter(Converter):
    parameters = ()

    def convert(self, resource: Resource) -> Iterator[Resource | Rejected]:
        members = _Members(resource)
        with resource.seekable() as stream, reporting_damage(), zipfile.ZipFile(stream) as archive:
            files = [e for e in archive.infolist() if not e.is_dir() and not _is_hidden(e.filename)]
            if resource.name.lower().endswith(".wacz"):  # the rest only describes the crawl
                files = [entry for entry in files if entry.filename.startswith("archive/")]
            resource.spend(sum(entry.file_size for entry in files))
            for entry in sorted(files, key=lambda entry: entry.filename):
                url = members.url_for(entry.filename)
                if not resource.turns.take(entry.file_size):
                    continue
                try:
                    if entry.flag_bits & _ENCRYPTED:
                        raise UnusableInput("it is protected by a password")
                    with reporting_damage():
                        require_whole(entry)
                    with reporting_damage(), archive.open(entry) as content:
                        yield from members.unpack(url, entry.filename, entry.file_size, content)
                except (UnusableInput, NotImplementedError) as error:
                    yield Rejected(url, str(error))
                resource.spend(0)  # ends here if an inner archive has used it up
        members.require_some()


class TarConverter(Converter):
    parameters = ()

    def convert(self, resource: Resource) -> Iterator[Resource | Rejected]:
        members = _Members(resource)
        with (
            resource.open() as stream,
            reporting_damage(),
            _WatchedTar.open(fileobj=stream, mode="r|", encoding="utf-8") as archive,
        ):
            for entry in archive:
                if entry.isdir() or _is_hidden(entry.name):
                    continue
                url = members.url_for(entry.name)
                if not resource.turns.take(entry.size):
                    continue
                if entry.isfile() and (content := archive.extractfile(entry)):
                    # Only a sparse file is larger than the bytes that were read for it.
                    resource.spend(entry.size if entry.issparse() else 0)
                    yield from members.unpack(url, entry.name, entry.size, content)
                else:
                    yield Rejected(url, "it is a link or a device, not a file")
            if archive.damage:
                raise tarfile.ReadError(archive.damage)
        members.require_some()


class _WatchedHeader(tarfile.TarInfo):
    @classmethod
    def fromtarfile(cls, archive: Any) -> Self:
        was_at_end, archive.is_at_end = archive.is_at_end, False
        start = archive.offset
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            archive.is_at_end = type(error).__name__ == "EOFHeaderError"  # a block of zeros
            is_exhausted = archive.fileobj.tell() == start
            if not (archive.is_at_end or (was_at_end and is_exhausted)):
                archive.damage = archive.damage or (
                    f"there is no readable header at byte {start:,}, so files may be missing"
                )
            raise


class _WatchedTar(tarfile.TarFile):
    """tarfile takes a bad header for the end. This one notes it, and reads on to the next."""

    tarinfo = _WatchedHeader
    ignore_zeros = True
    is_at_end = False
    damage = ""


class _Members:
    def __init__(self, archive: Resource) -> None:
        self._archive = archive
        self._seen: Counter[str] = Counter()

    def url_for(self, name: str) -> str:
        url = f"{self._archive.url}!/{quote(os.fsencode(PurePosixPath(name.lstrip('/'))))}"
        self._seen[url] += 1
        return url if self._seen[url] == 1 else with_query(url, "copy", self._seen[url])

    def unpack(self, url: str, name: str, size: int, content: IO[bytes]) -> Iterator[Resource]:
        """The member as a resource, which can be read until the next is asked for."""
        group_id = self._archive.group_id + url.removeprefix(self._archive.url)
        with _rereadable(content, size) as opener:
            yield replace(
                self._archive,
                url=url,
                group_id=group_id,
                charset="",
                size=size,
                open=opener,
                turns=ALONE,
            ).named(PurePosixPath(name).name)

    def require_some(self) -> None:
        if not self._seen:
            raise UnusableInput("the archive holds no files")


@contextmanager
def _rereadable(content: IO[bytes], size: int) -> Iterator[Opener]:
    if size <= _KEPT_IN_MEMORY:
        data = content.read()
        yield lambda: io.BytesIO(data)
        return
    with tempfile.NamedTemporaryFile() as copy:
        shutil.copyfileobj(content, copy)
        copy.flush()
        yield lambda: io.BufferedReader(io.FileIO(copy.name))


def _is_hidden(name: str) -> bool:
    parts = PurePosixPath(name).parts
    return any(part == "__MACOSX" or (part.startswith(".") and part != "..") for part in parts)
