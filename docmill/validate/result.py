"""What a check of one graph gives."""

from collections.abc import Sequence
from typing import NamedTuple

from rdflib.term import Node


class Cause(NamedTuple):
    """What many results share. Blank shapes and paths are nodes of the shapes graph."""

    shape: Node
    component: Node
    severity: Node
    path: Node | None
    constraint: Node | None = None


class Result(NamedTuple):
    """An sh:ValidationResult."""

    cause: Cause
    focus: Node
    value: Node | None
    messages: Sequence[Node]
    details: Sequence[Result] = ()


class Outcome(NamedTuple):
    results: list[Result]
    targeted: dict[Node, set[Node]]  # the focus nodes of each shape that has targets
