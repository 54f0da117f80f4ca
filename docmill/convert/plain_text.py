"""A text file is one document."""

from collections.abc import Iterator

from docmill.convert.converter import TEXT, Converter, Resource
from docmill.document import Document, Field


class TextConverter(Converter):
    content_types = (TEXT,)

    def convert(self, resource: Resource) -> Iterator[Document]:
        text = resource.text().replace("\r\n", "\n").replace("\r", "\n")
        yield Document([Field("text", text.strip())])
