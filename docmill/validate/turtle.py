"""Write a validation report as Turtle whose bytes follow from its content alone."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from json.encoder import encode_basestring

from rdflib import RDF, SH, XSD, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from docmill.digests import digest
from docmill.validate.result import Cause, Result

_LOCAL_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_PREFIX = re.compile(r"([A-Za-z]([\w-]*\w)?)?", re.ASCII)
_SHARED = {SH.sourceShape, SH.sourceConstraint}  # named by many results, so written once
_OF_A_CAUSE = (
    SH.sourceShape,
    SH.sourceConstraintComponent,
    SH.resultSeverity,
    SH.resultPath,
    SH.sourceConstraint,
)
_MOST_DETAILS = 100  # of one result
_TYPE, _BOOLEAN = RDF.type, XSD.boolean


def report_to_turtle(
    results: Iterable[str], definitions: Iterable[str], prefixes: Mapping[str, str]
) -> str:
    """Put together what one or more `ResultWriter`s wrote."""
    lines = [f"  sh:result {result}" for result in sorted(results)]
    head = ["  a sh:ValidationReport", f"  sh:conforms {'false' if lines else 'true'}"]
    declared = "".join(f"@prefix {p}: <{iri}> .\n" for p, iri in sorted(prefixes.items()))
    return "\n".join(
        [declared, "[]\n" + " ;\n".join(head + lines) + " .\n", *sorted(set(definitions))]
    )


class ResultWriter:
    def __init__(self, shapes: Graph) -> None:
        self._shapes = shapes
        usable = sorted(
            (p, str(iri)) for p, iri in shapes.namespaces() if _PREFIX.fullmatch(p) and p != "sh"
        )
        self._prefix_of = {iri: prefix for prefix, iri in usable} | {str(SH): "sh"}
        self._iri = cache(self._abbreviate)
        self._cause = cache(self._describe)
        self.label = cache(self._define)
        self.prefixes = {"sh": str(SH)}
        self.definitions: set[str] = set()

    def result(self, result: Result, data: Graph) -> str:
        return self._result(result, data, 2, _levels_of_detail(result) if result.details else 0)

    def _result(self, result: Result, data: Graph, depth: int, levels: int) -> str:
        """As `_bracketed` would order it, without sorting each of many results."""
        lines = ["a sh:ValidationResult"]
        if levels:
            details = (self._result(own, data, depth + 1, levels - 1) for own in result.details)
            lines += sorted(f"sh:detail {own}" for own in details)
        lines.append(f"sh:focusNode {self._of_data(result.focus, data)}")
        lines += sorted({f"sh:resultMessage {self.term(own)}" for own in result.messages})
        lines += self._cause(result.cause, depth)
        if result.value is not None:
            lines.append(f"sh:value {self._of_data(result.value, data)}")
        indent = "  " * depth
        return f"[\n{indent}" + f" ;\n{indent}".join(lines) + f"\n{indent[2:]}]"

    def term(self, node: Node, depth: int = 0, within: tuple[Node, ...] = ()) -> str:
        if type(node) is URIRef:
            return self._iri(node)
        if isinstance(node, Literal):
            quoted = encode_basestring(node)
            if node.language:
                return f"{quoted}@{node.language}"
            if node.datatype == _BOOLEAN and str(node) in ("true", "false"):
                return str(node)
            return f"{quoted}^^{self._iri(node.datatype)}" if node.datatype else quoted
        if node in within or (node, None, None) not in self._shapes:
            return "[]"
        if (node, RDF.first, None) in self._shapes:
            items = (self.term(item, depth, (*within, node)) for item in self._shapes.items(node))
            return f"( {' '.join(items)} )"
        return _bracketed(self._pairs(node, depth + 1, within), depth + 1)

    def _describe(self, cause: Cause, depth: int) -> list[str]:
        stated = zip(_OF_A_CAUSE, cause, strict=True)
        pairs = (self._pair(name, node, depth, ()) for name, node in stated if node is not None)
        return list(map(" ".join, sorted(pairs)))

    def _of_data(self, node: Node, data: Graph) -> str:
        return self._blank_of_data(node, data) if type(node) is BNode else self.term(node)

    def _pairs(self, node: Node, depth: int, within: tuple[Node, ...]) -> list[tuple[str, str]]:
        own = self._shapes.predicate_objects(node)
        return [self._pair(predicate, value, depth, (*within, node)) for predicate, value in own]

    def _pair(
        self, predicate: Node, value: Node, depth: int, within: tuple[Node, ...]
    ) -> tuple[str, str]:
        is_shared = isinstance(value, BNode) and predicate in _SHARED and not within
        written = self.label(value) if is_shared else self.term(value, depth, within)
        return self._predicate(predicate), written

    def _predicate(self, predicate: Node) -> str:
        return "a" if predicate == _TYPE else self._iri(str(predicate))

    def _define(self, node: Node) -> str:
        properties = _indented(self._pairs(node, 1, ()), 1)
        label = f"_:shape-{digest(properties)[:10]}"
        if properties:
            self.definitions.add(f"{label}\n{properties} .\n")
        return label

    def _blank_of_data(self, node: BNode, data: Graph) -> str:
        """Its label means nothing to the reader, so what the data says of it comes along."""
        pairs = [
            (self._predicate(p), o.n3() if isinstance(o, BNode) else self.term(o))
            for p, o in data.predicate_objects(node)
            if not str(p).startswith(str(SH)) and not str(o).startswith(str(SH))
        ]
        if pairs:
            self.definitions.add(f"{node.n3()}\n{_indented(pairs, 1)} .\n")
        return node.n3()

    def _abbreviate(self, iri: str) -> str:
        cut = max(map(iri.rfind, "/#:")) + 1
        namespace, local = iri[:cut], iri[cut:]
        if namespace not in self._prefix_of or not _LOCAL_NAME.fullmatch(local):
            return f"<{iri}>"
        self.prefixes[self._prefix_of[namespace]] = namespace
        return f"{self._prefix_of[namespace]}:{local}"


def _levels_of_detail(result: Result) -> int:
    """Under a recursive shape, a failure is repeated along every way to it, so details multiply."""
    levels, total, level = 0, 0, [result]
    while (total := total + sum(len(own.details) for own in level)) <= _MOST_DETAILS:
        if not (level := [detail for own in level for detail in own.details]):
            break
        levels += 1
    return levels


def _indented(pairs: list[tuple[str, str]], depth: int) -> str:
    ordered = sorted(pairs, key=lambda pair: (pair[0] != "a", pair))
    return " ;\n".join(f"{'  ' * depth}{name} {written}" for name, written in ordered)


def _bracketed(pairs: list[tuple[str, str]], depth: int) -> str:
    return f"[\n{_indented(pairs, depth)}\n{'  ' * (depth - 1)}]"
