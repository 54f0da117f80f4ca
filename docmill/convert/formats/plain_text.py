"""A text file is one document."""

from collections.abc import Iterator

from docmill.convert.formats.decoding import DecodingConverter
from docmill.convert.resource import Resource
from docmill.document import Document, Field


class TextConverter(DecodingConverter):
    parameters = ("encoding",)

    def convert(self, resource: Resource) -> Iterator[Document]:
        text = resource.text(encoding=self.encoding)
        yield Document([Field("text", text.strip())])
