"""Route a resource to the first converter that accepts it."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from urllib.parse import quote

from docmill.convert.converter import Converter, Resource, with_query
from docmill.convert.plain_text import TextConverter
from docmill.convert.stylesheet import StylesheetConverter
from docmill.convert.web_page import PageConverter
from docmill.convert.xml_records import XmlConverter
from docmill.document import Document
from docmill.errors import UnusableInput
from docmill.settings import ConvertSettings


class Pipeline:
    def __init__(self, settings: ConvertSettings) -> None:
        self._key = settings.key
        self._converters: list[Converter] = [
            *(StylesheetConverter(own, settings.records) for own in settings.converters),
            XmlConverter(settings.records),
            PageConverter(),
            TextConverter(),
        ]

    def convert(self, resource: Resource) -> Iterator[Document]:
        if resource.size == 0:
            raise UnusableInput("the file is empty")
        converter = next((c for c in self._converters if c.accepts(resource)), None)
        if converter is None:
            kind = PurePosixPath(resource.url).suffix or "no extension"
            raise UnusableInput(f"unknown file type ({kind}); docmill reads XML, HTML and text")
        for document in converter.convert(resource):
            document.url = document.url or resource.url
            document.group_id = document.group_id or resource.group_id
            if key := self.key_of(document):
                document.url = with_query(resource.url, "key", quote(key, safe=""))
                document.group_id = key
            yield document

    def key_of(self, document: Document) -> str:
        return (document.first(self._key) or "").strip() if self._key else ""
