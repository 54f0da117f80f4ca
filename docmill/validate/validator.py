"""Apply a set of shapes to one graph after another, and keep account of the results."""

import gc
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from rdflib import SH, BNode, URIRef
from rdflib.term import Node

from docmill.accounts import Finding, ValidationAccount
from docmill.errors import DocmillError
from docmill.validate import built_in
from docmill.validate.engine import CannotValidate, Engine
from docmill.validate.lean_store import union_graph
from docmill.validate.result import Result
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

    def validate(self, name: str, sorted_lines: Iterable[bytes]) -> ValidationAccount:
        gc.disable()  # it would walk the graph again and again, to find nothing
        try:
            data = union_graph(sorted_lines)
            outcomes = [check.validate(data) for check in self._checks]
        except CannotValidate as error:
            raise DocmillError(f"{name} could not be validated: {error}") from error
        finally:
            gc.enable()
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
        own = dict(result.properties)
        return Finding(
            severity=str(own[SH.resultSeverity]).removeprefix(str(SH)),
            message=" ".join(sorted(str(o) for p, o in result.properties if p == SH.resultMessage)),
            focus=str(own[SH.focusNode]),
            path=self._path(own[SH.resultPath]) if SH.resultPath in own else None,
            value=str(own[SH.value]) if SH.value in own else None,
            shape=self._name(own[SH.sourceShape]),
            constraint=str(own[SH.sourceConstraintComponent]).removeprefix(str(SH)),
            documents=[],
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
