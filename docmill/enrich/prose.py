"""Choose the fields of a document in which to look for entities."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from docmill.document import Document

_PROSE_NAMES = {"title", "headline", "text", "body", "abstract", "description", "summary"}
_FEWEST_WORDS = 4
_WORDS_SAMPLED = 50


class Passage(NamedTuple):
    field: str
    occurrence: int
    text: str


def passages(document: Document, fields: Collection[str] | None) -> Iterator[Passage]:
    seen: Counter[str] = Counter()
    for name, value in document.fields:
        seen[name] += 1
        if _is_prose(name, value) if fields is None else name in fields:
            yield Passage(name, seen[name], value)


def _is_prose(name: str, value: str) -> bool:
    """Judged value by value, so that the choice cannot depend on a document's neighbours."""
    if name.rpartition(":")[2].lower() in _PROSE_NAMES:
        return True
    words = value.split(maxsplit=_WORDS_SAMPLED)[:_WORDS_SAMPLED]
    worded = sum(word.strip("\"'“”‘’().,;:!?").isalpha() for word in words)
    return len(words) >= _FEWEST_WORDS and 2 * worded > len(words)
