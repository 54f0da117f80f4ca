"""The document model that all stages share."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from docmill.original import Original


class Field(NamedTuple):
    """One named value. A list is a repeated field."""

    name: str
    value: str


class Tuple(NamedTuple):
    """Fields that belong together, such as a link's text and its URL."""

    name: str
    fields: list[Field]


@dataclass(slots=True)
class Entity:
    """A mention of a name. Offsets count code points in the value of `field`."""

    type: str
    text: str
    field: str
    start: int
    end: int
    occurrence: int = 1  # which value of a repeated field, from 1
    name: str = ""  # the full name, where the mention is spelled another way
    id: str = ""


@dataclass(slots=True)
class Document:
    """Ordered fields. Documents with one group-id are joined into one."""

    fields: list[Field]
    url: str = ""
    group_id: str = ""
    id: str = ""
    entities: list[Entity] | None = field(default=None, repr=False)
    tuples: list[Tuple] = field(default_factory=list, repr=False)
    original: Original | None = field(default=None, repr=False, compare=False)

    def first(self, name: str) -> str | None:
        """The first value of a field. Failing an exact match, case and a leading @ do not count."""
        for candidate, value in self.fields:
            if candidate == name:
                return value
        loose = name.lower().removeprefix("@")
        return next((v for n, v in self.fields if n.lower().removeprefix("@") == loose), None)


@lru_cache(maxsize=10_000)
def bare_name(name: str) -> str:
    """`title` for `Title`, `dc:title` and `@title`, but not for `link@title` or `Journal/Title`."""
    name = name.removeprefix("@").lower()
    return name if "@" in name or "/" in name else name.rpartition(":")[2]
