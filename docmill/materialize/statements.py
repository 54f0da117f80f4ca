"""Combine a table's terms into statements."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, product
from pathlib import Path
from typing import Any

from docmill.accounts import MappingAccount
from docmill.digests import digest
from docmill.document_graphs import Owner, Share, write_shard
from docmill.joins import JoinSides
from docmill.materialize.extraction import Extraction
from docmill.materialize.numbering import numbering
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

    def __init__(
        self, mapping: Mapping, extractions: Iterable[Extraction], base_iri: str | None
    ) -> None:
        self.account = MappingAccount()
        self._lines: dict[str, int] = numbering()
        self._shares: dict[Owner, Share] = defaultdict(Share)
        self._parents: set[tuple[str, str]] = set()
        self._mapping = mapping
        self._by_name = {triples_map.name: triples_map for triples_map in mapping.triples_maps}
        for extraction in extractions:
            table = Table(
                extraction.triples_map.name, extraction.paths, extraction.rows, mapping, base_iri
            )
            self._add(extraction.triples_map, table)
            self._account_for(extraction, table)

    def save(self, graph: Path, joins: Path, owners: Path, account: Path) -> None:
        write_shard(list(self._lines), self._shares, graph, owners)
        self._sides().save(joins)
        self.account.save(account)

    def joined(self) -> list[str]:
        """All lines, sorted, for when there are no other rows to join with."""
        return sorted({*self._lines, *self._sides().statements()})

    def _sides(self) -> JoinSides:
        return JoinSides(
            {c for share in self._shares.values() for c in share.children}, self._parents
        )

    def _account_for(self, extraction: Extraction, table: Table) -> None:
        for loss in extraction.losses:
            table.drop(*loss)
        self.account.dropped += table.dropped
        found = {extraction.source.iterator.path or extraction.source.access: bool(table.origins)}
        found |= {f"$({path})": any(column) for path, column in table.columns.items() if column}
        for path, matched in found.items():
            listing = self.account.matched if matched else self.account.unmatched
            listing.append(f"{extraction.triples_map.name}: {path}")

    def _add(self, triples_map: TriplesMap, table: Table) -> None:
        share_of = cache(lambda own: (self._shares[Owner(own[0], own[1] or str(own[2]))],))
        shares = [share_of(origin[:3]) for origin in table.origins]
        subjects = table.where(triples_map.condition, _terms(table, triples_map.subjects))
        for statement in triples_map.statements:
            self._add_statement(
                triples_map, statement, table, table.where(statement.condition, subjects), shares
            )
        for child, join in self._mapping.joins_to(triples_map):
            keys = self._keys(child, join, join.parent_keys, table)
            for own_keys, own_subjects in zip(keys, subjects, strict=True):
                self._parents.update(product(own_keys, own_subjects))

    def _add_statement(
        self,
        owner: TriplesMap,
        statement: Statement,
        table: Table,
        subjects: Column,
        shares: list[tuple[Share]],
    ) -> None:
        endings = _endings(table, owner.graphs + statement.graphs)
        forward = _terms(table, statement.predicates)
        objects = _terms(table, [term for term in statement.objects if isinstance(term, TermMap)])
        for share, s, p, o, end in _each(shares, subjects, forward, objects, endings):
            share.lines.add(self._lines[f"{s} {p} {o}{end}"])
        inverse = _terms(table, statement.inverse_predicates)
        if statement.inverse_predicates:
            for share, s, p, o, end in _each(shares, subjects, inverse, objects, endings):
                share.lines.add(self._lines[f"{o} {p} {s}{end}"])

        for join in statement.objects:
            if isinstance(join, Join):
                keys = self._keys(owner, join, join.child_keys, table)
                for share, key, s, p, end in _each(shares, keys, subjects, forward, endings):
                    share.children.add((key, f"{s} {p} ", end))
                for share, key, s, p, end in _each(shares, keys, subjects, inverse, endings):
                    share.children.add((key, "", f" {p} {s}{end}"))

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
        return f"{origin.id} {origin.part}"
    reads_files = any(source.path for source in child.sources + parent.sources)
    return "" if join.child_keys or reads_files else origin.id


def _iterations(sources: Sequence[Source]) -> list[tuple[str, str]]:
    return [(source.access, source.iterator.path) for source in sources]


def _terms(table: Table, term_maps: Sequence[TermMap]) -> Column:
    columns = [table.terms(term_map) for term_map in term_maps]
    if len(columns) <= 1:
        return columns[0] if columns else [()] * len(table.origins)
    return [
        [term for own in row for term in own]
        for _, *row in zip(table.origins, *columns, strict=True)
    ]


def _endings(table: Table, graphs: Sequence[TermMap]) -> Column:
    if not graphs:
        return [(" .\n",)] * len(table.origins)
    return [
        [" .\n" if graph in _DEFAULT_GRAPH else f" {graph} .\n" for graph in own] or [" .\n"]
        for own in _terms(table, graphs)
    ]


def _each(*columns: Sequence[Sequence[Any]]) -> Iterator[tuple[Any, ...]]:
    return chain.from_iterable(map(product, *columns, strict=True))
