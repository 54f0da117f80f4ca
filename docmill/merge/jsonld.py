"""Write graph.nq as compact JSON-LD, one subject at a time. Values are copied, never rewritten."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from docmill.nquads import RDF_TYPE, split_literal, split_statement

_XSD = "http://www.w3.org/2001/XMLSchema#"
_SCHEMA_ORG = ("http://schema.org/", "https://schema.org/")
_NAME = re.compile(r"[A-Za-z_][\w.-]*", re.ASCII)
_BLOCK = 1 << 22


def write_jsonld(graph: Path, prefixes: Mapping[str, str], destination: Path) -> None:
    context = _Context(_usable_prefixes(graph, {"xsd": _XSD, **prefixes}))
    with graph.open("rb") as lines, destination.open("wb") as stream:
        stream.write(b'{\n"@context": %s,\n"@graph": [' % context.to_json())
        separator = b"\n"
        for subject, statements in groupby(map(split_statement, lines), itemgetter(0)):
            for node in _nodes(subject, statements, context):
                stream.write(separator + node)
                separator = b",\n"
        stream.write(b"\n]\n}\n")


def _usable_prefixes(graph: Path, prefixes: Mapping[str, str]) -> dict[str, str]:
    """JSON-LD would take an IRI such as <geo:1,2> for a compact one if `geo` were a prefix."""
    usable = {
        name: iri
        for name, iri in prefixes.items()
        if _NAME.fullmatch(name) and name != "_" and iri.endswith(("/", "#"))
    }
    schemes = {iri.partition(":")[0] for iri in prefixes.values()}
    clash = re.compile(b"<(%s):" % "|".join(map(re.escape, usable)).encode())
    with graph.open("rb") as stream:
        while block := stream.read(_BLOCK) + stream.readline():
            schemes.update(name.decode() for name in clash.findall(block))
    return {name: iri for name, iri in sorted(usable.items()) if name not in schemes}


class _Context:
    def __init__(self, prefixes: dict[str, str]) -> None:
        self._vocabulary = next(
            (iri for iri in prefixes.values() if iri in _SCHEMA_ORG), _SCHEMA_ORG[0]
        )
        self._prefixes = {name: iri for name, iri in prefixes.items() if iri != self._vocabulary}
        self.compact = cache(self._compact)

    def to_json(self) -> bytes:
        return json.dumps({"@vocab": self._vocabulary, **self._prefixes}).encode()

    def _compact(self, encoded: bytes) -> bytes:
        """A property, class or datatype as a JSON string."""
        iri = encoded.decode()
        for prefix, namespace in [("", self._vocabulary), *self._prefixes.items()]:
            local = iri.removeprefix(namespace)
            if local != iri and _NAME.fullmatch(local) and (prefix or local not in self._prefixes):
                return (f'"{prefix}:{local}"' if prefix else f'"{local}"').encode()
        return b'"%s"' % encoded


def _nodes(
    subject: bytes, statements: Iterator[tuple[bytes, bytes, bytes, bytes]], context: _Context
) -> Iterator[bytes]:
    """A subject's node in each graph. Objects that name one graph add up, so each stands alone."""
    graphs: dict[bytes, dict[bytes, list[bytes]]] = defaultdict(lambda: defaultdict(list))
    for _, predicate, term, graph in statements:
        if predicate == RDF_TYPE and term.startswith(b"<"):
            graphs[graph][b'"@type"'].append(context.compact(term[1:-1]))
        else:
            graphs[graph][context.compact(predicate[1:-1])].append(_value(term, context))
    for graph, properties in graphs.items():
        members = [
            b"%s: %s" % (key, values[0] if len(values) == 1 else b"[%s]" % b", ".join(values))
            for key, values in sorted(properties.items())
        ]
        node = b'{"@id": "%s", %s}' % (subject[1:-1], b", ".join(members))
        yield b'{"@id": "%s", "@graph": [%s]}' % (graph[1:-1], node) if graph else node


def _value(term: bytes, context: _Context) -> bytes:
    if term.startswith(b"<"):
        return b'{"@id": "%s"}' % term[1:-1]
    if term.endswith(b'"'):
        return term
    quoted, language, datatype = split_literal(term)
    if language:
        return b'{"@value": %s, "@language": "%s"}' % (quoted, language)
    return b'{"@value": %s, "@type": %s}' % (quoted, context.compact(datatype))
