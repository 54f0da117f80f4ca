"""A web page is one document: its title, main text, date, author and language."""

from collections.abc import Iterator, Sequence

from docmill.convert.converter import HTML, Converter, Resource
from docmill.document import Document, Field

# The date finder's default limit is today, which would make results depend on the day of the run.
_DATE_SEARCH = {"extensive_search": False, "original_date": True, "max_date": "2099-12-31"}


class PageConverter(Converter):
    content_types = (HTML,)

    def convert(self, resource: Resource) -> Iterator[Document]:
        import trafilatura  # slow to import, and many datasets have no page

        tree = trafilatura.load_html(resource.page)
        if tree is None:
            yield Document([])
            return
        metadata = trafilatura.extract_metadata(tree, date_config=_DATE_SEARCH, extensive=False)
        values: dict[str, Sequence[str | None]] = {
            "title": [metadata.title],
            "text": [trafilatura.extract(tree, fast=True, include_comments=False)],
            "date": [metadata.date],
            "author": (metadata.author or "").split("; "),
            "language": [metadata.language],
        }
        yield Document([Field(name, v) for name, found in values.items() for v in found if v])
