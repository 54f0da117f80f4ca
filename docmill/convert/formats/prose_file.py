"""The document that a page, a PDF or an office file becomes."""

import re
from collections.abc import Iterable, Sequence

from resiliparse.extract.html2text import extract_plain_text

from docmill.document import Document, Field

# What programs put in a file's properties when nobody gave it a title.
_NO_TITLE = re.compile(
    r"untitled.*|(microsoft )?(word|powerpoint)( presentation| document| -.*)?|slide \d+|"
    r"presentation ?\d*|document ?\d*|.*\.(docx?|dvi|indd|odt|pdf|pptx?|qxd|rtf|tex|xlsx?)",
    re.I,
)
_LONGEST_TITLE = 200


def prose_document(**values: str | Sequence[str | None] | None) -> Document:
    """The fields that have a value, in the order given."""
    several = {name: [own] if isinstance(own, str) else own or [] for name, own in values.items()}
    return Document(
        [Field(name, v.strip()) for name, own in several.items() for v in own if v and v.strip()]
    )


def best_title(stated: str | None, *in_the_text: Iterable[str]) -> str | None:
    """The title in a file's properties if it is one, or else the first line that can be one."""
    if stated and stated.strip() and not _NO_TITLE.fullmatch(stated.strip()):
        return stated
    lines = (" ".join(line.split()) for group in in_the_text for line in group)
    first = next((line for line in lines if any(map(str.isalpha, line))), "")
    return first if len(first) <= _LONGEST_TITLE else None


def visible_text(html: str) -> str:
    return extract_plain_text(html, list_bullets=False, alt_texts=False).strip()
