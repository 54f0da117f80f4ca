"""Read RML in Turtle into rules. The R2RML, the older and the current namespaces are alike here."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyoxigraph
from pyoxigraph import BlankNode, Literal, NamedNode

from docmill.errors import DocmillError, suggestion
from docmill.materialize import templates
from docmill.materialize.checks import locating
from docmill.materialize.functions import local_name
from docmill.materialize.located_yaml import MappingProblem
from docmill.materialize.prefixes import PREDEFINED
from docmill.materialize.rules import (
    Call,
    Join,
    Kind,
    Mapping,
    Reference,
    Source,
    Statement,
    Template,
    TermMap,
    TriplesMap,
    Value,
)
from docmill.materialize.sources import make_source

_DECLARATION = re.compile(r"^\s*@?(?:base|prefix\s+([\w.-]*):)\s*<([^>]*)>", re.I | re.M)
_TEMPLATE_PIECE = re.compile(r"\{((?:\\.|[^\\{}])*)\}|((?:\\.|[^\\{}])+)|(.)", re.S)
_KINDS = {"IRI": Kind.IRI, "URI": Kind.IRI, "BlankNode": Kind.BLANK, "Literal": Kind.LITERAL}
_RDF_TYPE = TermMap(Template((PREDEFINED["rdf"] + "type",)), Kind.IRI)
_DEEPEST_CALL = 100
# A property of these that nothing reads is a mistake. Any other is an annotation.
_VOCABULARIES = (
    *(PREDEFINED[prefix] for prefix in ("rr", "rml", "csvw")),
    "http://semweb.mmlab.be/ns/",
)
_WITHOUT_EFFECT = {"inverseExpression", "root", "return", "returnMap", "termType"}
_USUAL_DIALECT = {
    "header": "true",
    "headerRowCount": "1",
    "quoteChar": '"',
    "doubleQuote": "true",
    "trim": "false",
    "skipRows": "0",
    "skipColumns": "0",
}


def read_rml(path: Path) -> Mapping:
    try:
        text = path.read_text("utf-8-sig")
        stream = io.BytesIO(text.encode())
        triples = list(pyoxigraph.parse(stream, "text/turtle", base_iri="urn:mapping:/"))
    except (SyntaxError, ValueError) as error:
        raise DocmillError(f"{path} is not Turtle: {error}") from error
    declared = {found[1]: found[2] for found in _DECLARATION.finditer(text)}
    base = declared.pop(None, "")
    reader, triples_maps = _Reader(triples, path), []
    for node, name in reader.names.items():
        with locating(path, name):
            triples_maps.append(reader.triples_map(node))
    reader.refuse_unread()
    if not triples_maps:
        raise DocmillError(f"{path} has no triples map with a logical source.")
    return Mapping(path, declared, tuple(triples_maps), base, repairs_iris=False)


class _Reader:
    def __init__(self, triples: list[Any], path: Path) -> None:
        self._path = path
        self._values: dict[tuple[Any, str], list[Any]] = defaultdict(list)
        self._must_be_read: list[tuple[Any, str]] = []
        self._asked: dict[Any, set[str]] = defaultdict(set)
        self._owners: dict[Any, str] = {}  # the triples map that first asked about a node
        self._current = ""
        for triple in triples:
            place = triple.subject, local_name(triple.predicate.value)
            self._values[place].append(triple.object)
            if triple.predicate.value.startswith(_VOCABULARIES):
                self._must_be_read.append(place)
        calls = {
            o for (_, name), own in self._values.items() if name == "functionValue" for o in own
        }
        nodes = dict.fromkeys(
            node
            for node, name in self._values
            if name in ("logicalSource", "logicalTable", "subjectMap") and node not in calls
        )
        self.names: dict[Any, str] = {}
        for number, node in enumerate(nodes, 1):
            name = "" if isinstance(node, BlankNode) else local_name(node.value)
            self.names[node] = (
                name if name and name not in self.names.values() else f"{name}#{number}"
            )

    def _all(self, node: Any, name: str) -> list[Any]:
        self._asked[node].add(name)
        self._owners.setdefault(node, self._current)
        return self._values.get((node, name), [])

    def _disregard(self, node: Any, *names: str) -> None:
        self._asked[node].update(names)

    def refuse_unread(self) -> None:
        """A misspelt or misplaced property would change the graph without a word."""
        for node, name in self._must_be_read:
            if node in self._owners and name not in self._asked[node] | _WITHOUT_EFFECT:
                with locating(self._path, self._owners[node]):
                    advice = suggestion(name, self._asked[node])
                    raise MappingProblem(0, f"the property '{name}' cannot be used there. {advice}")

    def _one(self, node: Any, name: str, is_required: bool = False) -> Any:
        found = self._all(node, name)
        if len(found) > 1 or (is_required and not found):
            raise MappingProblem(0, f"there must be one {name}, not {len(found)}.")
        return next(iter(found), None)

    def _text(self, node: Any, name: str) -> str:
        return str(found.value) if (found := self._one(node, name)) else ""

    def triples_map(self, node: Any) -> TriplesMap:
        self._current = self.names[node]
        subjects = self._resources(node, "subject")
        if len(subjects) != 1:
            raise MappingProblem(0, f"there must be one subjectMap, not {len(subjects)}.")
        subject_map = self._one(node, "subjectMap")
        classes = tuple(map(_constant, self._all(subject_map, "class")))
        statements = [Statement((_RDF_TYPE,), classes)] if classes else []
        statements += map(self._statement, self._all(node, "predicateObjectMap"))
        source = self._source(self._one(node, "logicalSource", is_required=True))
        graphs = self._resources(subject_map, "graph")
        return TriplesMap(self.names[node], (source,), subjects, tuple(statements), graphs)

    def _source(self, node: Any) -> Source:
        file = self._one(node, "source", is_required=True)
        access = (
            file.value
            if isinstance(file, Literal)
            else self._text(file, "path") or self._text(file, "url")
        )
        dialect = self._one(file, "dialect")
        for name, usual in _USUAL_DIALECT.items():
            if self._text(dialect, name) not in ("", usual):
                raise MappingProblem(0, f"the dialect's {name} can only be {usual}.")
        encoding = local_name(self._text(file, "encoding") + self._text(dialect, "encoding"))
        formulation = self._one(node, "referenceFormulation")
        namespaces = tuple(
            (self._text(own, "namespacePrefix"), self._text(own, "namespaceURL"))
            for own in self._all(formulation, "namespace")
        )
        named = self._one(formulation, "type") or formulation
        source = make_source(
            access,
            "xpath"
            if namespaces
            else local_name(named.value if named else "").removesuffix("ReferenceFormulation"),
            Reference(self._text(node, "iterator")),
            self._path,
            delimiter=self._text(dialect, "delimiter"),
            encoding=encoding,
        )
        nulls = tuple(
            own.value for part in (node, file, dialect) for own in self._all(part, "null")
        )
        return replace(source, nulls=nulls, namespaces=namespaces)

    def _statement(self, node: Any) -> Statement:
        objects = (
            *map(_constant, self._all(node, "object")),
            *map(self._object, self._all(node, "objectMap")),
        )
        predicates = self._resources(node, "predicate")
        if not (predicates and objects):
            raise MappingProblem(0, "a predicateObjectMap needs a predicate and an object.")
        return Statement(predicates, objects, graphs=self._resources(node, "graph"))

    def _resources(self, node: Any, role: str) -> tuple[TermMap, ...]:
        terms = (
            *map(_constant, self._all(node, role)),
            *(self._term(own, is_object=False) for own in self._all(node, f"{role}Map")),
        )
        for term in terms:
            if term.kind is Kind.LITERAL or (term.kind is Kind.BLANK and role != "subject"):
                raise MappingProblem(0, f"a {role} cannot be a {term.kind}.")
        return terms

    def _object(self, node: Any) -> TermMap | Join:
        if not (parent := self._one(node, "parentTriplesMap")):
            return self._term(node, is_object=True)
        conditions = self._all(node, "joinCondition")
        child_keys, parent_keys = (
            tuple(self._join_key(condition, side) for condition in conditions)
            for side in ("child", "parent")
        )
        return Join(self.names.get(parent, str(parent.value)), child_keys, parent_keys)

    def _join_key(self, condition: Any, side: str) -> Value:
        if term_map := self._one(condition, f"{side}Map"):
            return self._value(term_map)
        return Template((Reference(self._one(condition, side, is_required=True).value),))

    def _term(self, node: Any, is_object: bool) -> TermMap:
        datatype, language = self._suffix(node, "datatype"), self._suffix(node, "language")
        constant, stated = self._one(node, "constant"), local_name(self._text(node, "termType"))
        if stated and stated not in _KINDS:
            raise MappingProblem(0, f"there is no termType {stated}.")
        if constant and not (datatype or language or stated):
            return _constant(constant)
        is_text = is_object and (datatype or language or not self._one(node, "template"))
        kind = _KINDS.get(stated) or (Kind.LITERAL if is_text else Kind.IRI)
        if bool(datatype) + bool(language) > (kind is Kind.LITERAL):
            raise MappingProblem(
                0, "a literal has a datatype or a language; nothing else has either."
            )
        if language:
            templates.check_language(language, 0)
        is_anonymous = kind is Kind.BLANK and not any(self._expressions(node))
        return TermMap(None if is_anonymous else self._value(node), kind, datatype, language)

    def _suffix(self, node: Any, name: str) -> Value | None:
        if term_map := self._one(node, f"{name}Map"):
            return self._value(term_map)
        return Template((text,)) if (text := self._text(node, name)) else None

    def _value(self, node: Any, depth: int = 0) -> Value:
        values = list(self._expressions(node, depth))
        if len(values) != 1:
            raise MappingProblem(
                0, "a term map needs one constant, reference, template or function."
            )
        return values[0]

    def _expressions(self, node: Any, depth: int = 0) -> Iterator[Value]:
        if depth > _DEEPEST_CALL:
            raise MappingProblem(0, "a function takes its own result.")
        yield from (Template((own.value,)) for own in self._all(node, "constant"))
        for own in self._all(node, "reference") + self._all(node, "column"):
            yield Template((Reference(own.value),))
        yield from (_template(own.value) for own in self._all(node, "template"))
        for own in self._all(node, "functionExecution"):
            inputs = [
                self._pair(i, "parameter", "inputValue", depth) for i in self._all(own, "input")
            ]
            yield Call(self._iri(own, "function"), tuple(inputs))
        for own in self._all(node, "functionValue"):
            self._disregard(own, "logicalSource", "subjectMap", "subject")
            pairs = [
                self._pair(p, "predicate", "object", depth)
                for p in self._all(own, "predicateObjectMap")
            ]
            match [value for name, value in pairs if name == "executes"]:
                case [Template((str(function),))]:
                    yield Call(function, tuple(pair for pair in pairs if pair[0] != "executes"))
                case _:
                    raise MappingProblem(0, "a functionValue needs one fno:executes.")

    def _pair(self, node: Any, name: str, role: str, depth: int) -> tuple[str, Value]:
        """A parameter's name and its value."""
        if constant := self._one(node, role):
            return local_name(self._iri(node, name)), Template((constant.value,))
        term_map = self._one(node, f"{role}Map") or self._one(node, "valueMap")
        self._disregard(term_map, "datatype", "language")  # arguments are text
        return local_name(self._iri(node, name)), self._value(term_map, depth + 1)

    def _iri(self, node: Any, role: str) -> str:
        return self._text(node, role) or self._text(self._one(node, f"{role}Map"), "constant")


def _constant(term: Any) -> TermMap:
    value = Template((term.value,))
    if isinstance(term, NamedNode):
        return TermMap(value, Kind.IRI)
    if isinstance(term, BlankNode):
        raise MappingProblem(0, "a constant cannot be a blank node.")
    if term.language:
        return TermMap(value, Kind.LITERAL, language=Template((term.language,)))
    return TermMap(value, Kind.LITERAL, Template((term.datatype.value,)))


def _template(text: str) -> Template:
    parts: list[Any] = []
    for reference, constant, stray in _TEMPLATE_PIECE.findall(text):
        if stray or not (reference or constant):
            raise MappingProblem(0, f"the braces do not enclose a reference in: {text}")
        unescaped = re.sub(r"\\([\\{}])", r"\1", reference or constant)
        parts += [Reference(unescaped)] if reference else templates.with_tokens(unescaped)
    # With text beside it, even none, a reference in an IRI is encoded.
    return Template(
        (*parts, "") if isinstance(parts[-1] if parts else "", Reference) else tuple(parts)
    )
