"""Write a part's AXML file, its index and its originals together."""

from collections.abc import Iterable
from typing import BinaryIO

from docmill import document_xml
from docmill.burst import Burst
from docmill.convert.content_types import AXML
from docmill.convert.resource import Resource
from docmill.digests import digest
from docmill.document import Document
from docmill.original_store import OriginalStore
from docmill.part_index import Entry


class AxmlWriter:
    def __init__(self, axml: BinaryIO, index: BinaryIO, originals: OriginalStore) -> None:
        self._axml, self._index, self._pages = axml, index, originals
        self._held: list[Document] = []
        self._start_tag = b""  # which those share
        axml.write(document_xml.DECLARATION + b"<crawl-urls>\n")

    def catch_up(self) -> tuple[int, int]:
        """Write the documents that are held, and give the sizes of the AXML and the index."""
        self._write_held()
        return self._axml.tell(), self._index.tell()

    def finish(self) -> None:
        self._axml.write(b"</crawl-urls>\n")

    def write(self, resource: Resource, documents: Iterable[Document]) -> None:
        """If reading a resource's documents fails, none of them is kept."""
        starts = [(stream, stream.tell()) for stream in (self._axml, self._index)]
        try:
            self._write(resource, documents)
        except Exception:
            self._held.clear()
            for stream, start in starts:
                stream.seek(start)
                stream.truncate()
            raise

    def _write(self, resource: Resource, documents: Iterable[Document]) -> None:
        self._axml.write(b"<crawl-url%s>\n" % _identity(resource))
        for content_type in resource.metadata:
            self._axml.write(metadata_xml(resource, content_type))
        self._axml.write(_crawl_data_tag(resource, AXML))
        self._start_tag, burst = b'<document size="%d"' % resource.size, Burst()
        for document in documents:
            self._held.append(document)
            if burst.is_over():
                self._write_held()
                burst = Burst()
        self._write_held()
        self._axml.write(b"</crawl-data>\n</crawl-url>\n")

    def _write_held(self) -> None:
        documents, self._held = self._held, []
        offset = self._axml.tell()
        for document in documents:
            serialized = document_xml.to_bytes(document)
            original = self._pages.add(document.original) if document.original else ""
            # The file's size changes with a record's neighbours, so it stays out of the hash.
            content = digest(serialized, original)
            length = self._axml.write(self._start_tag + serialized.removeprefix(b"<document"))
            self._index.write(Entry(document.group_id, content, offset, length, original).to_line())
            offset += length


def metadata_xml(resource: Resource, content_type: str) -> bytes:
    fields = document_xml.to_bytes(Document(resource.metadata[content_type]))
    return _crawl_data_tag(resource, content_type) + fields + b"</crawl-data>\n"


def _crawl_data_tag(resource: Resource, content_type: str) -> bytes:
    kind = document_xml.attributes({"content-type": content_type}).encode()
    return b"<crawl-data%s%s>\n" % (kind, _identity(resource))


def _identity(resource: Resource) -> bytes:
    identity = document_xml.attributes({"url": resource.url, "group-id": resource.group_id})
    return document_xml.legal_text(identity).encode()
