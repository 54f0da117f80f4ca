"""Write a validation report as Turtle whose bytes follow from its content alone."""

import json
import re

from rdflib import RDF, SH, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from docmill.digests import digest

_LOCAL_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_PREFIX = re.compile(r"([A-Za-z]([\w-]*\w)?)?", re.ASCII)
_SHARED = (SH.sourceShape, SH.sourceConstraint)  # named by many results, so written once


def report_to_turtle(report: Graph) -> str:
    return _Writer(report).write()


class _Writer:
    def __init__(self, report: Graph) -> None:
        self._graph = report
        bound = {**dict(report.namespaces()), "sh": str(SH)}
        usable = sorted((p, str(iri)) for p, iri in bound.items() if _PREFIX.fullmatch(p))
        self._prefix_of = {iri: prefix for prefix, iri in usable} | {str(SH): "sh"}
        self._used: dict[str, str] = {}
        self._labels: dict[Node, str] = {}
        self._definitions: set[str] = set()

    def write(self) -> str:
        [root] = self._graph.subjects(RDF.type, SH.ValidationReport)
        body = f"[]\n{self._properties(root, (root,))} .\n"
        prefixes = "".join(f"@prefix {p}: <{iri}> .\n" for p, iri in sorted(self._used.items()))
        return "\n".join([prefixes, body, *sorted(self._definitions)])

    def _properties(self, node: Node, within: tuple[Node, ...]) -> str:
        indent = "  " * len(within)
        lines = []
        for predicate, value in self._graph.predicate_objects(node):
            is_shared = predicate in _SHARED and isinstance(value, BNode)
            written = self._label(value) if is_shared else self._term(value, within)
            lines.append(
                (
                    predicate != RDF.type,
                    "a" if predicate == RDF.type else self._term(predicate, within),
                    written,
                )
            )
        return " ;\n".join(f"{indent}{name} {written}" for _, name, written in sorted(lines))

    def _label(self, node: Node) -> str:
        if node not in self._labels:
            properties = self._properties(node, (node,))
            self._labels[node] = f"_:shape-{digest(properties)[:10]}"
            if properties:
                self._definitions.add(f"{self._labels[node]}\n{properties} .\n")
        return self._labels[node]

    def _term(self, node: Node, within: tuple[Node, ...]) -> str:
        if isinstance(node, URIRef):
            return self._iri(node)
        if isinstance(node, Literal):
            quoted = json.dumps(str(node), ensure_ascii=False)
            if node.language:
                return f"{quoted}@{node.language}"
            if str(node.datatype).endswith("XMLSchema#boolean") and str(node) in ("true", "false"):
                return str(node)
            return f"{quoted}^^{self._iri(node.datatype)}" if node.datatype else quoted
        if node in within or (node, None, None) not in self._graph:
            return "[]"
        if (node, RDF.first, None) in self._graph:
            return f"( {' '.join(self._term(item, within) for item in self._graph.items(node))} )"
        return f"[\n{self._properties(node, (*within, node))}\n{'  ' * len(within)}]"

    def _iri(self, iri: str) -> str:
        cut = max(map(iri.rfind, "/#:")) + 1
        namespace, local = iri[:cut], iri[cut:]
        if namespace not in self._prefix_of or not _LOCAL_NAME.fullmatch(local):
            return f"<{iri}>"
        self._used[self._prefix_of[namespace]] = namespace
        return f"{self._prefix_of[namespace]}:{local}"
