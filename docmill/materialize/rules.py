"""A mapping, apart from the syntax it was written in."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass
from enum import StrEnum
from pathlib import Path

DOCUMENT = "__DOCUMENT__"
XHTML = "__XHTML__"


class Token(StrEnum):
    URL = "__URL__"
    ID = "__ID__"


class Kind(StrEnum):
    IRI = "iri"
    LITERAL = "literal"
    BLANK = "blanknode"


class Formulation(StrEnum):
    XPATH = "xpath"
    CSV = "csv"
    JSONPATH = "jsonpath"


@dataclass(frozen=True)
class Reference:
    path: str  # XPath, JSONPath or a column's name
    line: int = 0


@dataclass(frozen=True)
class Template:
    """Text with references and tokens in it. A constant and a lone reference are cases of it."""

    parts: tuple[str | Reference | Token, ...]


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple[tuple[str, Value], ...]
    line: int = 0


Value = Template | Call


@dataclass(frozen=True)
class TermMap:
    value: Value | None  # None is a blank node of its own for each row
    kind: Kind
    datatype: Value | None = None
    language: Value | None = None
    condition: Call | None = None


@dataclass(frozen=True)
class Join:
    """The subjects of another triples map, in the rows where the keys are equal."""

    parent: str
    child_keys: tuple[Value, ...]
    parent_keys: tuple[Value, ...]
    line: int = 0


@dataclass(frozen=True)
class Statement:
    predicates: tuple[TermMap, ...]
    objects: tuple[TermMap | Join, ...]
    inverse_predicates: tuple[TermMap, ...] = ()
    graphs: tuple[TermMap, ...] = ()
    condition: Call | None = None


@dataclass(frozen=True)
class Source:
    access: str
    iterator: Reference
    formulation: Formulation = Formulation.XPATH
    path: Path | None = None  # unless it is __DOCUMENT__ or __XHTML__
    delimiter: str = ""
    encoding: str = ""
    nulls: tuple[str, ...] = ()  # texts that stand for a missing value
    namespaces: tuple[tuple[str, str], ...] = ()  # prefixes for its XPaths alone


@dataclass(frozen=True)
class TriplesMap:
    name: str
    sources: tuple[Source, ...]
    subjects: tuple[TermMap, ...]
    statements: tuple[Statement, ...]
    graphs: tuple[TermMap, ...] = ()
    condition: Call | None = None


@dataclass(frozen=True)
class Mapping:
    path: Path
    prefixes: dict[str, str]
    triples_maps: tuple[TriplesMap, ...]
    base: str = ""  # for relative IRIs, in place of each document's URL
    repairs_iris: bool = True  # RML instead wants an illegal one left out
    function_files: tuple[Path, ...] = ()

    @property
    def source_files(self) -> list[Path]:
        return sorted({source.path for source in find(Source, self.triples_maps) if source.path})

    def joins_to(self, parent: TriplesMap) -> list[tuple[TriplesMap, Join]]:
        children = ((child, join) for child in self.triples_maps for join in find(Join, child))
        return [(child, join) for child, join in children if join.parent == parent.name]

    def references(self, triples_map: TriplesMap) -> list[Reference]:
        """Every reference that is read from the rows of a triples map."""
        own = (
            triples_map.subjects,
            triples_map.statements,
            triples_map.graphs,
            triples_map.condition,
        )
        asked = tuple(join.parent_keys for _, join in self.joins_to(triples_map))
        return list(find(Reference, (own, asked), skip="parent_keys"))


def find[T](kind: type[T], rule: object, skip: str = "") -> Iterator[T]:
    """Everything of one kind within a rule, except under the attribute `skip`."""
    if isinstance(rule, kind):
        yield rule
    if is_dataclass(rule):
        rule = tuple(getattr(rule, field.name) for field in fields(rule) if field.name != skip)
    if isinstance(rule, tuple):
        for part in rule:
            yield from find(kind, part, skip)
