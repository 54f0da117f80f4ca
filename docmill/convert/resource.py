"""Typed bytes on their way to becoming documents."""

import codecs
import io
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import IO, Any, Self, TextIO
from unicodedata import normalize
from urllib.parse import quote

from resiliparse.parse.encoding import detect_encoding, map_encoding_to_html5
from resiliparse.parse.html import HTMLTree

from docmill import document_xml
from docmill.convert import content_types, limits
from docmill.convert.turns import ALONE, Turns
from docmill.document import Document, Field
from docmill.errors import UnusableInput
from docmill.original import Original

type Opener = Callable[[], IO[bytes]]
_BLOCK = 1 << 20
_SMALL_FILE = 1 << 16
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a]")


@dataclass
class Resource:
    """A file, a member of an archive, or what an earlier converter made of one."""

    url: str
    group_id: str
    name: str
    content_type: str
    size: int
    open: Opener  # gives a new binary stream on each call
    allowance: limits.Allowance
    metadata: dict[str, list[Field]] = field(default_factory=dict)  # by content type
    document: Document | None = None  # set where the bytes are an earlier converter's document
    charset: str = ""  # as a server stated it
    capture: dict[str, Any] = field(default_factory=dict)  # if it is from a web archive
    fields: list[Field] = field(default_factory=list)  # added to each of its documents
    is_original: bool = True  # False for what a converter made
    rules: list[str] = field(default_factory=list)  # how converters cut it up, for the summary
    turns: Turns = ALONE  # by which several processes divide its members or records

    @classmethod
    def of_file(cls, url: str, path: Path) -> Self:
        if (size := path.stat().st_size) < _SMALL_FILE:  # converters open a file several times
            return cls.of_bytes(url, "", "", path.read_bytes()).named(path.name)
        file = cls(url, url, "", "", size, lambda: path.open("rb"), limits.Allowance(size))
        return file.named(path.name)

    @classmethod
    def of_bytes(cls, url: str, name: str, content_type: str, data: bytes) -> Self:
        size = len(data)
        return cls(
            url, url, name, content_type, size, lambda: io.BytesIO(data), limits.Allowance(size)
        )

    def named(self, name: str) -> Self:
        """The same bytes as a file of that name, with the type and metadata that follow."""
        with self.open() as stream:
            head = stream.read(content_types.HEAD_BYTES)
        content_type = content_types.detect(name, head)
        metadata = {
            content_types.METADATA: [Field("name", name), Field("content-type", content_type)]
        }
        size = self.size if head else 0
        return replace(
            self, name=name, content_type=content_type, size=size, metadata=metadata, rules=[]
        )

    def derive(self, content: bytes | str, content_type: str, url: str = "") -> Self:
        """New bytes for the next converter. Several from one resource each need a URL."""
        data = content.encode() if isinstance(content, str) else content
        return replace(
            self,
            url=url or self.url,
            group_id=url or self.group_id,
            content_type=content_types.canonical(content_type),
            size=len(data),
            open=lambda: io.BytesIO(data),
            document=None,
            is_original=False,
            turns=ALONE,
            charset="utf-8" if isinstance(content, str) else "",
        )

    def holding(self, document: Document, content_type: str) -> Self:
        xml = self.derive(document_xml.to_bytes(document), content_type)
        return replace(xml, url=document.url, group_id=document.group_id, document=document)

    @property
    def is_xml_file(self) -> bool:
        return self.is_original and self.content_type == content_types.XML

    def spend(self, size: int) -> None:
        """Count what it expands to."""
        self.allowance.spend(size, is_known_to_all=self.turns is not ALONE)

    def row(self, number: int) -> tuple[str, str]:
        """The URL and the group-id of a record, counted from 1."""
        return with_query(self.url, "row", number), with_query(self.group_id, "row", number)

    def keyed(self, key: str) -> tuple[str, str]:
        """The URL and the group-id of a record that has the dataset's key."""
        key = normalize("NFC", document_xml.legal_text(key))
        return with_query(self.url, "key", quote(key, safe="")), key

    def read(self, limit: int = limits.WHOLE_FILE_BYTES) -> bytes:
        if self.size <= limit:
            with self.open() as stream:
                data = b"".join(_blocks(stream, limit + 1))
            if len(data) <= limit:
                return data
        raise limits.too_large(limit)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        with self.open() as stream:
            if stream.seekable():
                yield stream
                return
            with tempfile.TemporaryFile() as copy:
                shutil.copyfileobj(stream, copy)
                copy.seek(0)
                yield copy

    @cached_property
    def encoding(self) -> str:
        """UTF-8 if all of it is; otherwise what its server said, or else what it suggests."""
        stated = map_encoding_to_html5(self.charset, fallback_utf8=False) or "utf-8"
        if stated.startswith("iso2022"):  # its bytes are valid UTF-8 as well
            return stated
        decoder = codecs.getincrementaldecoder("utf-8")()
        with self.open() as stream:
            while block := stream.read(_BLOCK):
                try:
                    decoder.decode(block, final=len(block) < _BLOCK)
                except UnicodeDecodeError:
                    if block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                        return "utf-16"
                    return stated if stated != "utf-8" else self._guess_encoding(block)
        return "utf-8"

    def _guess_encoding(self, block: bytes) -> str:
        if self.content_type == content_types.HTML:
            return detect_encoding(block, 0, True, from_html_meta=True) or "utf-8"
        import chardet

        # Thousands of plain rows would outweigh the few that hold evidence.
        telling = b"\n".join(line for line in block.splitlines() if not line.isascii())
        guess = chardet.detect(telling, encoding_era=chardet.EncodingEra.MODERN_WEB)
        return guess["encoding"] or "cp1252"

    def open_text(self, encoding: str = "") -> TextIO:
        """The text as a stream, with every kind of line end read as a newline."""
        encoding = encoding or self.encoding
        with self.open() as stream:
            start = stream.read(content_types.HEAD_BYTES).decode(encoding, "ignore")
        if len(_CONTROL.findall(start)) > 2 + len(start) // 50:
            raise UnusableInput("it holds binary data, not text")
        text = io.TextIOWrapper(self.open(), encoding, errors="replace")
        text.read(start.startswith("\ufeff"))
        return text

    def text(self, limit: int = limits.WHOLE_FILE_BYTES, encoding: str = "") -> str:
        data = self.read(limit)
        in_memory = replace(self, open=lambda: io.BytesIO(data))
        with in_memory.open_text(encoding) as stream:
            text = stream.read()
        if not text or text.isspace():
            raise UnusableInput("it is empty but for white space")
        return text

    @cached_property
    def page(self) -> str:
        """The HTML as a browser would repair it."""
        return str(HTMLTree.parse(self.text(limits.PAGE_BYTES)))

    def as_original(self) -> Original:
        is_page = self.content_type == content_types.HTML
        payload = self.read(limits.PAGE_BYTES if is_page else limits.WHOLE_FILE_BYTES)
        return Original(self.url, self.content_type, payload, self.encoding, self.capture)


def with_query(url: str, name: str, value: object) -> str:
    return f"{url}{'&' if '?' in url else '?'}{name}={value}"


def _blocks(stream: IO[bytes], most: int) -> Iterator[bytes]:
    """`read(most)` would set aside that much memory for the smallest file."""
    while most > 0 and (block := stream.read(_BLOCK)):
        most -= len(block)
        yield block
