"""All that a converter plugin needs to import."""

from docmill.convert.converter import Converter, Filtered, Output, Rejected
from docmill.convert.resource import Resource
from docmill.document import Document, Field
from docmill.errors import UnusableInput

__all__ = [
    "Converter",
    "Document",
    "Field",
    "Filtered",
    "Output",
    "Rejected",
    "Resource",
    "UnusableInput",
]
