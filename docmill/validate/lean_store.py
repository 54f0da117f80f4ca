"""A read-only rdflib store over graph.nq that makes terms only when they are asked for."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from rdflib import Literal, URIRef
from rdflib.plugins.stores.memory import SimpleMemory
from rdflib.term import Node

from docmill.nquads import split_literal, split_statement
from docmill.validate.engine import mark_ill_typed
from docmill.validate.lexical_forms import is_allowed

Index = dict[bytes, list[bytes]]
_NO_CONTEXTS = ()


class LeanStore(SimpleMemory):
    """The union of all graphs. It inherits the handling of prefixes, and nothing else."""

    def __init__(self, sorted_lines: Iterable[bytes]) -> None:
        super().__init__()
        self._objects: dict[bytes, Index] = defaultdict(lambda: defaultdict(list))
        self._subjects = cache(self._invert)
        self._terms: dict[bytes, Node] = _Terms()
        self._size = 0
        previous = (b"", b"", b"")
        for line in sorted_lines:
            subject, predicate, term, _ = split_statement(line)
            if (subject, predicate, term) != previous:  # one triple may be in several graphs
                previous = (subject, predicate, term)
                self._objects[predicate][subject].append(term)
                self._size += 1

    def triples(self, triple_pattern: Any, context: Any = None) -> Iterator[Any]:
        subject, predicate, value = triple_pattern
        terms = self._terms
        if predicate is None:
            for encoded in self._objects:
                yield from self.triples((subject, terms[encoded], value))
        elif (key := _encode(predicate)) not in self._objects:
            return
        elif subject is not None:
            for encoded in self._objects[key].get(_encode(subject), ()):
                if value is None or terms[encoded] == value:
                    yield (subject, predicate, terms[encoded]), _NO_CONTEXTS
        elif value is not None:
            for encoded in self._subjects(key).get(value, ()):
                yield (terms[encoded], predicate, value), _NO_CONTEXTS
        else:
            for encoded, values in self._objects[key].items():
                for other in values:
                    yield (terms[encoded], predicate, terms[other]), _NO_CONTEXTS

    def __len__(self, context: Any = None) -> int:
        return self._size

    def add(self, triple: Any, context: Any, quoted: bool = False) -> None:
        raise TypeError("The store is read-only.")

    def _invert(self, predicate: bytes) -> dict[Node, list[bytes]]:
        subjects = defaultdict(list)
        for subject, values in self._objects[predicate].items():
            for value in values:
                subjects[self._terms[value]].append(subject)
        return subjects


class _Terms(dict[bytes, Node]):
    def __missing__(self, encoded: bytes) -> Node:
        term = URIRef(encoded[1:-1].decode()) if encoded.startswith(b"<") else _literal(encoded)
        self[encoded] = term
        return term


def _literal(encoded: bytes) -> Literal:
    quoted, language, datatype = (part.decode() for part in split_literal(encoded))
    # Without normalize=False, rdflib would turn "007" into "7".
    literal = Literal(json.loads(quoted), language or None, datatype or None, normalize=False)
    if not is_allowed(literal, datatype):
        mark_ill_typed(literal)
    return literal


def _encode(node: Node) -> bytes:
    """Only an IRI can be a subject or predicate here."""
    return f"<{node}>".encode() if type(node) is URIRef else b""
