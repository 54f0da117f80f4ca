"""Apply a set of shapes to one graph after another, and keep account of the results."""

import gc
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from rdflib import SH, BNode, Graph, URIRef
from rdflib.term import Node

from docmill.accounts import Finding, ValidationAccount
from docmill.errors import DocmillError
from docmill.validate import built_in
from docmill.validate.engine import CannotValidate, Engine
from docmill.validate.lean_store import union_graph
from docmill.validate.result import Cause, Result
from docmill.validate.schema_org import SchemaOrgCheck
from docmill.validate.shapes_graph import read_shapes
from docmill.validate.turtle import ResultWriter


class Validator:
    def __init__(self, shapes: Sequence[Path], vocabulary: Path | None) -> None:
        self._shapes = read_shapes(shapes, vocabulary)
        self._checks: list[Engine | SchemaOrgCheck] = [Engine(self._shapes)]
        if built_in.SCHEMA_ORG in shapes:
            self._checks.append(SchemaOrgCheck(vocabulary))
        self._writer = ResultWriter(self._shapes)
        self._cause = cache(self._describe)

    def validate(self, name: str, sorted_lines: Iterable[bytes]) -> ValidationAccount:
        gc.disable()  # it would walk the graph again and again, to find nothing
        try:
            return self._account(union_graph(sorted_lines))
        except CannotValidate as error:
            raise DocmillError(f"{name} could not be validated: {error}") from error
        finally:
            gc.enable()

    def _account(self, data: Graph) -> ValidationAccount:
        outcomes = [check.validate(data) for check in self._checks]
        results = [result for outcome in outcomes for result in outcome.results]
        targeted: dict[str, set[Node]] = defaultdict(set)
        for outcome in outcomes:
            for shape, nodes in outcome.targeted.items():
                targeted[self._name(shape)] |= nodes
        return ValidationAccount(
            focus_nodes=len(set().union(*targeted.values())),
            shapes={shape: len(nodes) for shape, nodes in targeted.items()},
            findings=list(map(self._finding, results)),
            results=[self._writer.result(result, data) for result in results],
            definitions=sorted(self._writer.definitions),
            prefixes=dict(self._writer.prefixes),
        )

    def _finding(self, result: Result) -> Finding:
        severity, path, shape, constraint = self._cause(result.cause)
        return {
            "severity": severity,
            "message": " ".join(sorted(map(str, result.messages))),
            "focus": str(result.focus),
            "path": path,
            "value": None if result.value is None else str(result.value),
            "shape": shape,
            "constraint": constraint,
            "documents": [],
        }

    def _describe(self, cause: Cause) -> tuple[str, str | None, str, str]:
        return (
            str(cause.severity).removeprefix(str(SH)),
            None if cause.path is None else self._path(cause.path),
            self._name(cause.shape),
            str(cause.component).removeprefix(str(SH)),
        )

    def _path(self, path: Node) -> str:
        return str(path) if isinstance(path, URIRef) else " ".join(self._writer.term(path).split())

    def _name(self, shape: Node) -> str:
        """A blank property shape goes by the shape that it is part of."""
        if isinstance(shape, BNode):
            owners = list(self._shapes.subjects(SH.property, shape))
            named = sorted(own for own in owners if isinstance(own, URIRef))
            if not named:
                return min(map(self._writer.label, owners or [shape]))
            shape = named[0]
        return str(shape).replace(built_in.HTTPS_TWIN, built_in.NAMESPACE)
