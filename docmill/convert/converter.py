"""What a converter is given, and what it must do."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import BinaryIO

from resiliparse.parse.encoding import bytes_to_str, detect_encoding
from resiliparse.parse.html import HTMLTree

from docmill.document import Document
from docmill.errors import UnusableInput

HTML = "text/html"
TEXT = "text/plain"
XML = "text/xml"


@dataclass
class Resource:
    """Typed bytes on their way to becoming documents."""

    url: str
    group_id: str
    content_type: str
    size: int
    open: Callable[[], BinaryIO]
    record_rule: str = field(default="", init=False)  # how it was cut into documents

    def text(self) -> str:
        with self.open() as stream:
            data = stream.read()
        declared = detect_encoding(data, from_html_meta=self.content_type == HTML) or "utf-8"
        text: str = bytes_to_str(data, "utf-8", errors="replace", fallback_encodings=[declared])
        if "\0" in text[:1024]:
            raise UnusableInput("it holds binary data, not text")
        if not text.strip():
            raise UnusableInput("it is empty but for white space")
        return text

    @cached_property
    def page(self) -> str:
        """The HTML as a browser would repair it."""
        return str(HTMLTree.parse(self.text()))

    def row(self, number: int) -> tuple[str, str]:
        """The URL and the group-id of a record, counted from 1."""
        return with_query(self.url, "row", number), with_query(self.group_id, "row", number)


def with_query(url: str, name: str, value: object) -> str:
    return f"{url}{'&' if '?' in url else '?'}{name}={value}"


class Converter:
    """Turns a resource into documents. A document with no URL or group-id gets the resource's."""

    content_types: tuple[str, ...] = ()

    def accepts(self, resource: Resource) -> bool:
        return resource.content_type in self.content_types

    def convert(self, resource: Resource) -> Iterable[Document]:
        """Raises UnusableInput, with the cause, for a resource that it cannot read."""
        raise NotImplementedError
