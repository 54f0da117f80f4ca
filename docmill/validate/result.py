"""What a check of one graph gives."""

from collections.abc import Sequence
from typing import NamedTuple

from rdflib.term import Node


class Result(NamedTuple):
    """An sh:ValidationResult. Blank shapes and paths are nodes of the shapes graph."""

    properties: Sequence[tuple[Node, Node]]
    details: Sequence["Result"] = ()


class Outcome(NamedTuple):
    results: list[Result]
    targeted: dict[Node, set[Node]]  # the focus nodes of each shape that has targets
