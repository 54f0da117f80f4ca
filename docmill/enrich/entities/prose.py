"""Choose the fields of a document in which to look for entities."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from docmill.document import Document, bare_name

_PROSE_NAMES = {"title", "headline", "text", "body", "abstract", "description", "summary"}
_FEWEST_WORDS = 4
_WORDS_SAMPLED = 50


class Passage(NamedTuple):
    field: str
    occurrence: int
    text: str


def passages(document: Document, fields: Collection[str] | None) -> Iterator[Passage]:
    wanted = None if fields is None else {name.lower() for name in fields}
    seen: Counter[str] = Counter()
    for name, value in document.fields:
        seen[name] += 1
        if _is_prose(name, value) if wanted is None else name.lower() in wanted:
            yield Passage(name, seen[name], value)


def _is_prose(name: str, value: str) -> bool:
    """Judged value by value, so that the choice cannot depend on a document's neighbours."""
    if bare_name(name) in _PROSE_NAMES:
        return True
    words = value.split(maxsplit=_WORDS_SAMPLED)[:_WORDS_SAMPLED]
    worded = sum(word.strip("\"'“”‘’().,;:!?").isalpha() for word in words)
    return len(words) >= _FEWEST_WORDS and 2 * worded > len(words)
