"""What a document was made from, kept for the stages that look behind its fields."""

import json
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Self

from docmill.digests import digest

NAME_FINDER = "nameFinder"  # the block of names that MarkLogic's job, and docmill, add to a record


@dataclass
class Original:
    """A web page, a capture in a web archive, or an XML record."""

    url: str
    content_type: str
    payload: bytes
    encoding: str = "utf-8"
    # For a capture: `record`, `recordHeader`, `httpStatusLine` and `httpHeader`.
    capture: dict[str, Any] = field(default_factory=dict)

    @property
    def is_page(self) -> bool:
        return self.content_type == "text/html"

    @property
    def is_xml(self) -> bool:
        return self.content_type == "text/xml" or self.content_type.endswith("+xml")

    @property
    def is_xml_record(self) -> bool:
        return self.content_type == "text/xml" and not self.capture

    @cached_property
    def digest(self) -> str:
        return digest(self.serialized)

    @cached_property
    def text(self) -> str:
        return self.payload.decode(self.encoding, "replace").removeprefix("\ufeff")

    @cached_property
    def serialized(self) -> bytes:
        about = {own.name: getattr(self, own.name) for own in fields(self) if own.name != "payload"}
        return b"%s\n%s" % (json.dumps(about).encode(), self.payload)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        about, _, payload = data.partition(b"\n")
        return cls(payload=payload, **json.loads(about))
