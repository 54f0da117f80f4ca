"""A web page is one document: its title, main text, date, author and language."""

from collections.abc import Iterator

from docmill import main_text
from docmill.convert.converter import Converter
from docmill.convert.formats.prose_file import prose_document
from docmill.convert.resource import Resource
from docmill.document import Document


class PageConverter(Converter):
    parameters = ()

    def convert(self, resource: Resource) -> Iterator[Document]:
        tree = main_text.parse(resource.page)
        metadata = main_text.metadata(tree)
        yield prose_document(
            title=metadata.title,
            text=main_text.main_text(tree),
            date=metadata.date,
            author=(metadata.author or "").split("; "),
            language=metadata.language,
        )
