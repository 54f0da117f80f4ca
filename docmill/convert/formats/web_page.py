"""A web page is one document: its title, main text, date, author and language."""

from collections.abc import Iterator

import trafilatura

from docmill import main_text
from docmill.convert.converter import Converter
from docmill.convert.formats.prose_file import prose_document
from docmill.convert.resource import Resource
from docmill.document import Document

# The date finder's default limit is today, which would make results depend on the day of the run.
_DATE_SEARCH = {"extensive_search": False, "original_date": True, "max_date": "2099-12-31"}


class PageConverter(Converter):
    parameters = ()

    def convert(self, resource: Resource) -> Iterator[Document]:
        tree = main_text.parse(resource.page)
        metadata = trafilatura.extract_metadata(tree, date_config=_DATE_SEARCH, extensive=False)
        yield prose_document(
            title=metadata.title,
            text=main_text.main_text(tree),
            date=metadata.date,
            author=(metadata.author or "").split("; "),
            language=metadata.language,
        )
