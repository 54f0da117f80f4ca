"""Combine a table's terms into statements."""

from collections.abc import Iterator, Sequence
from itertools import product

from docmill.digests import digest
from docmill.joins import JoinSides
from docmill.materialize.rules import (
    XHTML,
    Join,
    Mapping,
    Source,
    Statement,
    TermMap,
    TriplesMap,
    Value,
)
from docmill.materialize.table import Column, Origin, Table

_DEFAULT_GRAPH = {"<http://www.w3.org/ns/r2rml#defaultGraph>", "<http://w3id.org/rml/defaultGraph>"}


class Statements:
    """N-Quads lines, and the halves of those that wait for a join."""

    def __init__(self, mapping: Mapping) -> None:
        self.lines: set[str] = set()
        self.joins = JoinSides()
        self._mapping = mapping
        self._by_name = {triples_map.name: triples_map for triples_map in mapping.triples_maps}

    def add(self, triples_map: TriplesMap, table: Table) -> None:
        subjects = table.where(triples_map.condition, _terms(table, triples_map.subjects))
        for statement in triples_map.statements:
            self._add_statement(
                triples_map, statement, table, table.where(statement.condition, subjects)
            )
        for child, join in self._mapping.joins_to(triples_map):
            keys = self._keys(child, join, join.parent_keys, table)
            for own_keys, own_subjects in zip(keys, subjects, strict=True):
                self.joins.parents.update(product(own_keys, own_subjects))

    def _add_statement(
        self, owner: TriplesMap, statement: Statement, table: Table, subjects: Column
    ) -> None:
        endings = _endings(table, owner.graphs + statement.graphs)
        forward = _terms(table, statement.predicates)
        objects = _terms(table, [term for term in statement.objects if isinstance(term, TermMap)])
        self.lines.update(
            f"{s} {p} {o}{end}" for s, p, o, end in _each(subjects, forward, objects, endings)
        )
        inverse = _terms(table, statement.inverse_predicates)
        if statement.inverse_predicates:
            self.lines.update(
                f"{o} {p} {s}{end}" for s, p, o, end in _each(subjects, inverse, objects, endings)
            )

        for join in statement.objects:
            if isinstance(join, Join):
                keys = self._keys(owner, join, join.child_keys, table)
                for key, s, p, end in _each(keys, subjects, forward, endings):
                    self.joins.children.add((key, f"{s} {p} ", end))
                for key, s, p, end in _each(keys, subjects, inverse, endings):
                    self.joins.children.add((key, "", f" {p} {s}{end}"))

    def _keys(self, child: TriplesMap, join: Join, values: Sequence[Value], table: Table) -> Column:
        parent = self._by_name[join.parent]
        name = repr((child.name, join))
        columns = [table.texts(value) for value in values]
        return [
            [digest(name, _scope(child, parent, join, origin), *key) for key in product(*choices)]
            for origin, *choices in zip(table.origins, *columns, strict=True)
        ]


def _scope(child: TriplesMap, parent: TriplesMap, join: Join, origin: Origin) -> str:
    """What two rows must share, besides their keys, to join."""
    if not join.child_keys and _iterations(child.sources) == _iterations(parent.sources):
        return repr(origin)
    if all(source.access == XHTML for source in child.sources + parent.sources):
        return f"{origin.id} {origin.page}"
    return "" if join.child_keys else origin.id


def _iterations(sources: Sequence[Source]) -> list[tuple[str, str]]:
    return [(source.access, source.iterator.xpath) for source in sources]


def _terms(table: Table, term_maps: Sequence[TermMap]) -> Column:
    columns = [table.terms(term_map) for term_map in term_maps]
    if len(columns) == 1:
        return columns[0]
    return [
        [term for own in row for term in own]
        for _, *row in zip(table.origins, *columns, strict=True)
    ]


def _endings(table: Table, graphs: Sequence[TermMap]) -> Column:
    if not graphs:
        return [[" .\n"]] * len(table.origins)
    return [
        [" .\n" if graph in _DEFAULT_GRAPH else f" {graph} .\n" for graph in own] or [" .\n"]
        for own in _terms(table, graphs)
    ]


def _each(*columns: Column) -> Iterator[tuple[str, ...]]:
    for choices in zip(*columns, strict=True):
        yield from product(*choices)
