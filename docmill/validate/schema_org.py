"""The built-in `schemaorg`: terms, domains and ranges, checked against a vocabulary.

As SHACL it would be thousands of shapes, nearly all idle, so one pass over the graph stands in.
"""

import re
from collections.abc import Iterator, Set
from difflib import get_close_matches
from functools import cache, partial
from pathlib import Path
from typing import cast

from rdflib import RDF, SH, XSD, Graph, Literal, URIRef
from rdflib.term import Node

from docmill.validate.built_in import NAMESPACE
from docmill.validate.lean_store import LeanStore
from docmill.validate.result import Cause, Outcome, Result
from docmill.validate.vocabulary import NAMESPACES, read_vocabulary

_SHAPE = URIRef(f"{NAMESPACE}SchemaOrg")
_TYPE = RDF.type
_NONE = frozenset[str]()
_TIME = r"\d\d:\d\d(:\d\d([.,]\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?"
_DATE = rf"-?\d{{4,}}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01])([T ]{_TIME})?)?)?"
_NUMBER = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
_FORMS = {
    **dict.fromkeys(["Text", "CssSelectorType", "XPathType"], r"(?s).*"),
    **dict.fromkeys(["Date", "DateTime"], _DATE),
    **dict.fromkeys(["Number", "Float"], _NUMBER),
    "Integer": r"[+-]?\d+",
    "Time": _TIME,
    "Boolean": r"(?i)(https?://schema\.org/)?(true|false)|0|1",
    "URL": r"\S+",
}


class SchemaOrgCheck:
    def __init__(self, release: Path | None) -> None:
        self._vocabulary = read_vocabulary(release)
        # The shipped vocabulary is old, so a term that it lacks may well be right.
        self._if_unknown = SH.Violation if release else SH.Info
        self._source = "this release of schema.org" if release else "schema.org as of 2021"
        self._unknown = cache(self._describe_unknown)
        self._judged = cache(self._judge)

    def validate(self, data: Graph) -> Outcome:
        types: dict[Node, frozenset[str]] = {}
        for node, kind in data.subject_objects(_TYPE):
            if name := _name(kind):
                types[node] = types.get(node, _NONE) | {name}
        focus, results, store = set(types), [], cast(LeanStore, data.store)
        for predicate in store.predicates():
            if not (name := _name(predicate)) and predicate != _TYPE:
                continue
            traits = cache(partial(self._traits, types, self._vocabulary.ranges[name]))
            for subject, values in store.statements(predicate):
                if name:
                    focus.add(subject)
                own = types.get(subject, _NONE)
                for value in values:
                    for cause, message in self._judged(own, predicate, traits(value)):
                        results.append(Result(cause, subject, value, [message]))
        return Outcome(results, {_SHAPE: focus})

    def _traits(
        self, types: dict[Node, frozenset[str]], expected: set[str], value: Node
    ) -> tuple[str, bool]:
        """All that matters of a value: its name if it is a term, and whether it is in range."""
        return _name(value), not expected or self._fits(value, types.get(value, _NONE), expected)

    def _judge(
        self, types: Set[str], predicate: Node, traits: tuple[str, bool]
    ) -> list[tuple[Cause, Literal]]:
        return [
            (Cause(_SHAPE, component, severity, predicate), Literal(message))
            for severity, component, message in self._faults(types, _name(predicate), *traits)
        ]

    def _faults(
        self, types: Set[str], name: str, value_name: str, fits: bool
    ) -> Iterator[tuple[Node, Node, str]]:
        for term in (name, value_name):
            if term and term not in self._vocabulary.terms:
                yield self._if_unknown, SH.InConstraintComponent, self._unknown(term)
        domain, expected = self._vocabulary.domains[name], self._vocabulary.ranges[name]
        if domain and not self._may_be(types, domain):
            message = f"{name} is a property of {_either(domain)}, not of {_either(types)}."
            yield SH.Warning, SH.ClosedConstraintComponent, message
        if not fits:
            yield SH.Violation, SH.OrConstraintComponent, f"{name} takes {_either(expected)}."

    def _may_be(self, types: Set[str], classes: set[str]) -> bool:
        """Nothing is known against a node without a known type. A Role stands in for anything."""
        lineages = [self._vocabulary.ancestors.get(name) for name in types]
        return not types or any(not own or "Role" in own or own & classes for own in lineages)

    def _fits(self, value: Node, types: Set[str], expected: set[str]) -> bool:
        takes_things = bool(expected - _FORMS.keys())
        if not isinstance(value, Literal):
            if not types:
                return takes_things or bool(expected & {"URL", "Text", "Boolean"})
            return "URL" in expected or self._may_be(types, expected)
        if value.ill_typed:
            return False
        # schema.org lets a text stand for a thing.
        if takes_things and value.datatype in (None, XSD.anyURI, XSD.duration):
            return True
        return any(re.fullmatch(_FORMS[name], value) for name in expected & _FORMS.keys())

    def _describe_unknown(self, term: str) -> str:
        closest = get_close_matches(term, self._vocabulary.terms, n=1, cutoff=0.8)
        hint = f" Did you mean {closest[0]}?" if closest else ""
        return f"{term} is not a term of {self._source}.{hint}"


def _name(node: Node) -> str:
    is_term = isinstance(node, URIRef) and str(node).startswith(NAMESPACES)
    return str(node).partition("schema.org/")[2] if is_term else ""


def _either(names: Set[str]) -> str:
    return " or ".join(sorted(names))
