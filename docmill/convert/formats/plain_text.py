"""A text file is one document."""

from collections.abc import Iterator

from docmill.convert.converter import Converter
from docmill.convert.resource import Resource
from docmill.document import Document, Field


class TextConverter(Converter):
    parameters = ("encoding",)

    def convert(self, resource: Resource) -> Iterator[Document]:
        text = resource.text(encoding=self.params.get("encoding", ""))
        yield Document([Field("text", text.strip())])
