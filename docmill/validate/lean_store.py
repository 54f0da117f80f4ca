"""A read-only rdflib store over graph.nq that makes terms only when they are asked for."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rdflib import BNode, Graph, Literal, URIRef
from rdflib.plugins.stores.memory import SimpleMemory
from rdflib.term import Node

from docmill.nquads import split_literal, split_statement
from docmill.validate.lexical_forms import exact

type Index = dict[bytes, list[bytes]]
_NO_CONTEXTS = ()
_JSON = json.JSONDecoder(strict=False)
_NAME = URIRef("urn:docmill:data")


class LeanStore(SimpleMemory):
    """The union of all graphs. It inherits the handling of prefixes, and nothing else."""

    def __init__(self, sorted_lines: Iterable[bytes]) -> None:
        super().__init__()
        self._objects: dict[bytes, Index] = defaultdict(lambda: defaultdict(list))
        self._inverted: dict[bytes, dict[Node, list[bytes]]] = {}
        self._terms: dict[bytes, Node] = _Terms()
        for line in sorted_lines:
            subject, predicate, rest = line.split(b" ", 2)
            self._objects[predicate][subject].append(rest)

    def values(self, subjects: Iterable[Node], predicate: Node) -> dict[Node, set[Node]]:
        """What `triples` would give for each subject, at a fraction of the cost."""
        rests, term = self._objects.get(_encode(predicate), {}), self._terms.__getitem__
        return {subject: set(map(term, rests.get(_encode(subject), ()))) for subject in subjects}

    def predicates(self) -> list[Node]:
        return [self._terms[encoded] for encoded in self._objects]

    def statements(self, predicate: Node) -> Iterator[tuple[Node, Iterable[Node]]]:
        """Each subject that has the predicate, with its values."""
        for subject, rests in self._objects[_encode(predicate)].items():
            yield self._terms[subject], self._distinct(rests)

    def triples(self, triple_pattern: Any, context: Any = None) -> Iterator[Any]:
        subject, predicate, value = triple_pattern
        terms = self._terms
        if predicate is None:
            for encoded in self._objects:
                yield from self.triples((subject, terms[encoded], value))
        elif (key := _encode(predicate)) not in self._objects:
            return
        elif subject is not None:
            for other in self._distinct(self._objects[key].get(_encode(subject), ())):
                if value is None or other == value:
                    yield (subject, predicate, other), _NO_CONTEXTS
        elif value is not None:
            for encoded in self._subjects(key).get(value, ()):
                yield (terms[encoded], predicate, value), _NO_CONTEXTS
        else:
            for encoded, rests in self._objects[key].items():
                for other in self._distinct(rests):
                    yield (terms[encoded], predicate, other), _NO_CONTEXTS

    def __len__(self, context: Any = None) -> int:
        return sum(1 for _ in self.triples((None, None, None)))

    def add(self, triple: Any, context: Any, quoted: bool = False) -> None:
        raise TypeError("The store is read-only.")

    def _distinct(self, rests: Sequence[bytes]) -> Iterable[Node]:
        """One triple may be in several graphs."""
        terms = map(self._terms.__getitem__, rests)
        return dict.fromkeys(terms) if len(rests) > 1 else terms

    def _subjects(self, predicate: bytes) -> dict[Node, list[bytes]]:
        if predicate not in self._inverted:
            subjects = self._inverted[predicate] = defaultdict[Node, list[bytes]](list)
            for subject, rests in self._objects[predicate].items():
                for value in self._distinct(rests):
                    subjects[value].append(subject)
        return self._inverted[predicate]


class _Terms(dict[bytes, Node]):
    """By a term's text, or by the rest of a line from its object on."""

    def __missing__(self, encoded: bytes) -> Node:
        term: Node
        if encoded.endswith(b"\n"):
            # The usual text, which may be long, is kept under one key only.
            if encoded.endswith(b'" .\n'):
                term = Literal(_unquoted(encoded[:-3].decode()))
            else:
                term = self[split_statement(b"s p " + encoded)[2]]
        elif encoded.startswith(b"<"):
            term = URIRef(encoded[1:-1].decode())
        elif encoded.startswith(b"_:"):
            term = BNode(encoded[2:].decode())
        else:
            quoted, language, datatype = (part.decode() for part in split_literal(encoded))
            text = _unquoted(quoted)
            # Without normalize=False, rdflib would turn "007" into "7".
            term = exact(Literal(text, language or None, datatype or None, normalize=False))
        self[encoded] = term
        return term


def _unquoted(quoted: str) -> str:
    return str(_JSON.raw_decode(quoted)[0]) if "\\" in quoted else quoted[1:-1]


class _Union(Graph):
    def __bool__(self) -> bool:
        """pySHACL asks for each result, and rdflib would count the triples."""
        return True


def union_graph(sorted_lines: Iterable[bytes]) -> Graph:
    return _Union(store=LeanStore(sorted_lines), identifier=_NAME, bind_namespaces="none")


def _encode(node: Node) -> bytes:
    """A literal is never a subject or predicate."""
    if type(node) is URIRef:
        return f"<{node}>".encode()
    return f"_:{node}".encode() if type(node) is BNode else b""
