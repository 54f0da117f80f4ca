"""A web page is one document: its title, main text, date, author and language."""

from collections.abc import Iterator

import trafilatura
from lxml import html

from docmill.convert import limits
from docmill.convert.converter import Converter
from docmill.convert.formats.prose_file import prose_document
from docmill.convert.resource import Resource
from docmill.document import Document
from docmill.document_xml import legal_text
from docmill.errors import UnusableInput

# The date finder's default limit is today, which would make results depend on the day of the run.
_DATE_SEARCH = {"extensive_search": False, "original_date": True, "max_date": "2099-12-31"}


class PageConverter(Converter):
    parameters = ()

    def convert(self, resource: Resource) -> Iterator[Document]:
        # trafilatura's own parser would drop, without a word, all that lies more than 256 deep.
        parser = html.HTMLParser(
            encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
        )
        tree = html.document_fromstring(legal_text(resource.page).encode(), parser)
        if any("Excessive depth" in entry.message for entry in parser.error_log):
            raise UnusableInput(limits.TOO_DEEP)
        metadata = trafilatura.extract_metadata(tree, date_config=_DATE_SEARCH, extensive=False)
        yield prose_document(
            title=metadata.title,
            text=trafilatura.extract(tree, fast=True, include_comments=False),
            date=metadata.date,
            author=(metadata.author or "").split("; "),
            language=metadata.language,
        )
