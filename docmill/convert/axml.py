"""Write a part's AXML file and its index together."""

from collections.abc import Iterable
from typing import BinaryIO
from xml.sax.saxutils import quoteattr

from docmill import document_xml
from docmill.convert.converter import Resource
from docmill.digests import digest
from docmill.document import Document
from docmill.part_index import Entry


class AxmlWriter:
    def __init__(self, axml: BinaryIO, index: BinaryIO) -> None:
        self._axml, self._index = axml, index
        axml.write(document_xml.DECLARATION + b"<crawl-urls>\n")

    def finish(self) -> None:
        self._axml.write(b"</crawl-urls>\n")

    def write(self, resource: Resource, documents: Iterable[Document], page: str) -> int:
        """Write and count a resource's documents. If reading them fails, none is kept."""
        starts = [(stream, stream.tell()) for stream in (self._axml, self._index)]
        try:
            return self._write(resource, documents, page)
        except Exception:
            for stream, start in starts:
                stream.seek(start)
                stream.truncate()
            raise

    def _write(self, resource: Resource, documents: Iterable[Document], page: str) -> int:
        identity = f"url={quoteattr(resource.url)} group-id={quoteattr(resource.group_id)}"
        self._axml.write(
            f"<crawl-url {identity}>\n"
            f'<crawl-data content-type="application/axml" {identity}>\n'.encode()
        )
        size = f' size="{resource.size}"'.encode()
        offset, count = self._axml.tell(), 0
        for document in documents:
            serialized = document_xml.to_bytes(document, size=str(resource.size))
            # The file's size changes with a record's neighbours, so it stays out of the hash.
            content = digest(serialized.replace(size, b"", 1), page)
            entry = Entry(resource.url, document.group_id, content, offset, len(serialized), page)
            self._index.write(entry.to_line())
            offset += self._axml.write(serialized)
            count += 1
        self._axml.write(b"</crawl-data>\n</crawl-url>\n")
        return count
