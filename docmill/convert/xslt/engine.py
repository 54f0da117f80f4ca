"""What the two XSLT engines have in common."""

from typing import NamedTuple, Protocol

from lxml import etree

from docmill.convert.resource import Resource
from docmill.original import Original


class Input(NamedTuple):
    """What a stylesheet is working on: a whole resource, or one record of it."""

    url: str
    group_id: str
    resource: Resource
    original: Original | None  # for its documents to keep


class StylesheetFailed(Exception):
    """A stylesheet stopped on one input."""


class Engine(Protocol):
    def elements(self, root: etree._Element, source: Input) -> list[etree._Element]:
        """The elements at the top of the result."""

    def serialized(self, root: etree._Element, source: Input) -> str:
        """The result as the stylesheet's xsl:output has it."""
