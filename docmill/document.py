"""The document model that all stages share."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Field(NamedTuple):
    """One named value. A list is a repeated field."""

    name: str
    value: str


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

    def first(self, name: str) -> str | None:
        return next((value for candidate, value in self.fields if candidate == name), None)
