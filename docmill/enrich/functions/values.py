"""Tuples whose members belong together, such as a link's text and its URL."""

from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any, Self

from docmill.enrich.functions.function import Function
from docmill.enrich.functions.record import Node

type Members = dict[str, Function[Any]]


@dataclass(frozen=True, eq=False)
class _Tuples(Function[dict[str, Any]]):
    members: tuple[tuple[str, Function[Any]], ...] = ()

    def of(self, source: Function[Any]) -> Self:
        """A member that does not derive from the source takes the source in place of its own."""
        depth = len(source.steps)
        members = {
            name: own if own.steps[:depth] == source.steps else own.of(source)
            for name, own in self.members
        }
        return _at(self, source, members)


def Values(
    name: str, /, *functions: Function[Any], **named: Function[Any]
) -> Function[dict[str, Any]]:
    """One tuple for each value of the last step that all members share.

    A member that is missing is None, so the others stay with their own item. A member without a
    name is called after its function.
    """
    members = {own.name.rpartition(".")[2]: own for own in functions} | named
    if len(members) < len(functions) + len(named) or not members:
        raise ValueError("Values needs members, each with a name of its own")
    levels = zip(*(own.steps for own in members.values()), strict=False)
    shared = len(list(takewhile(lambda steps: len(set(steps)) == 1, levels)))
    anchor: Function[Any] | None = next(iter(members.values()))
    while anchor and len(anchor.steps) > shared:
        anchor = anchor.source
    return _at(_Tuples(name, lambda _: None), anchor, members)


def _at[F: _Tuples](tuples: F, anchor: Function[Any] | None, members: Members) -> F:
    depth = len(anchor.steps) if anchor else 0

    def collect(node: Node) -> dict[str, Any]:
        found = {
            name: [own.value for own in node.follow(member, depth)]
            for name, member in members.items()
        }
        return {
            name: values if len(values) > 1 else next(iter(values), None)
            for name, values in found.items()
        }

    key = tuple((name, member.steps) for name, member in members.items())
    return replace(tuples, compute=collect, source=anchor, key=key, members=tuple(members.items()))
