"""Read YARRRML into rules.

morph-kgc has a reader too, but it overrides declared prefixes, ignores conditions, cuts references
at the first parenthesis and cannot name a line.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from docmill.errors import suggestion
from docmill.materialize import functions, located_yaml, templates
from docmill.materialize.checks import locating
from docmill.materialize.located_yaml import (
    Keys,
    MappingProblem,
    Text,
    as_keys,
    as_list,
    as_text,
    section,
)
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
    find,
)
from docmill.materialize.sources import make_source

_RDF_TYPE = Template((PREDEFINED["rdf"] + "type",))
_DATATYPE = re.compile(rf"{PREDEFINED['xsd']}\w+|{PREDEFINED['rdf']}(HTML|JSON|XMLLiteral)")
_KIND_SUFFIX = re.compile(r"~(iri|literal|blanknode)$")

# The keys of each section, with their other spellings.
_FILE = {
    "mappings": "mapping m",
    "prefixes": "",
    "sources": "source",
    "external": "",
    "base": "",
    "authors": "author a",
}
_TRIPLES_MAP = {
    "sources": "source",
    "subjects": "subject s",
    "predicateobjects": "predicateobject po",
    "graphs": "graph g",
    "condition": "conditions c",
}
_SOURCE = {
    "access": "",
    "referenceFormulation": "",
    "iterator": "",
    "delimiter": "",
    "encoding": "",
    "type": "",
}
_CALL = {"function": "fn f", "parameters": "pms"}
_PARAMETER = {"parameter": "pm", "value": "v", "from": ""}
_STYLE = {"type": "", "datatype": "", "language": ""}
_TERM = {"value": "v", "condition": "conditions c", **_CALL, **_STYLE}
_JOIN = {"mapping": "mappings m", "condition": "conditions c"}
_STATEMENT = {
    "predicates": "predicate p",
    "objects": "object o",
    "inversepredicates": "inversepredicate i",
    "graphs": "graph g",
    "condition": "conditions c",
    **_STYLE,
}


def read_yarrrml(path: Path, externals: dict[str, str]) -> Mapping:
    with locating(path):
        return _Reader(path, externals).mapping(located_yaml.load(path.read_bytes()))


class _Reader:
    def __init__(self, path: Path, externals: dict[str, str]) -> None:
        self._path = path
        self._externals = externals
        self._prefixes = dict(PREDEFINED)
        self._base = ""
        self._named_sources: dict[Text, Any] = {}

    def mapping(self, node: Any) -> Mapping:
        keys = section(node, _FILE, "mappings")
        self._externals |= _texts(keys.get("external") or {})
        declared = _texts(keys.get("prefixes") or {})
        for name, value in self._externals.items():
            declared = {p: iri.replace(f"$(_{name})", value) for p, iri in declared.items()}
        self._prefixes |= declared
        self._named_sources = as_keys(keys.get("sources") or {})
        self._base = str(as_text(keys["base"])) if "base" in keys else ""
        bodies = as_keys(keys["mappings"])
        triples_maps = []
        for name, body in bodies.items():
            with locating(self._path, name):
                triples_maps.append(self._triples_map(str(name), body))
        return Mapping(self._path, declared, tuple(triples_maps), self._base)

    def _triples_map(self, name: str, node: Any) -> TriplesMap:
        keys = section(node, _TRIPLES_MAP, "sources")
        subjects = self._resources(keys.get("subjects")) or (TermMap(None, Kind.BLANK),)
        return TriplesMap(
            name=name,
            sources=tuple(self._sources(keys["sources"])),
            subjects=subjects,
            statements=tuple(map(self._statement, as_list(keys.get("predicateobjects")))),
            graphs=self._resources(keys.get("graphs")),
            condition=self._condition(keys),
        )

    def _sources(self, node: Any) -> Iterator[Source]:
        if isinstance(node, Text) and node in self._named_sources:
            node = self._named_sources[node]
        if isinstance(node, dict):
            yield self._source(section(node, _SOURCE, "access"))
        elif isinstance(node, Text):
            yield self._source({"access": node})
        elif node and isinstance(node[0], Text) and node[0] not in self._named_sources:
            if len(node) > 2:
                raise MappingProblem(node, "write a source as [file~formulation, iterator].")
            yield self._source(dict(zip(("access", "iterator"), node, strict=False)))
        else:
            for entry in node:
                yield from self._sources(entry)

    def _source(self, keys: dict[str, Any]) -> Source:
        texts = _texts(keys)
        access = texts["access"]
        for name, value in self._externals.items():
            access = access.replace(f"$(_{name})", value)
        if suffix := re.search(r"~(\w+)$", access):
            access = access[: suffix.start()]
        formulation = suffix[1] if suffix else texts.get("referenceFormulation", "")
        iterator = Reference(texts.get("iterator", ""), keys.get("iterator", keys["access"]).line)
        options = {
            name: texts.get(name, "").replace("\\t", "\t") for name in ("delimiter", "encoding")
        }
        return make_source(access, formulation, iterator, self._path, **options)

    def _statement(self, node: Any) -> Statement:
        if isinstance(node, list):
            if len(node) not in (2, 3):
                raise MappingProblem(
                    node, "write [predicate, object] or [predicate, object, datatype]."
                )
            keys = {"predicates": node[0], "objects": node[1], **_style(node[2:])}
        else:
            keys = section(node, _STATEMENT, "predicates", "objects")
        predicates = tuple(map(self._predicate, as_list(keys["predicates"])))
        style = {name: keys[name] for name in _STYLE if name in keys}
        are_classes = any(predicate.value == _RDF_TYPE for predicate in predicates)
        kind = Kind.IRI if are_classes else None
        objects = tuple(self._object(entry, style, kind) for entry in as_list(keys["objects"]))
        _refuse_datatype_as_object(as_list(keys["objects"]), objects)
        inverses = tuple(map(self._predicate, as_list(keys.get("inversepredicates"))))
        if inverses and any(isinstance(o, TermMap) and o.kind is Kind.LITERAL for o in objects):
            raise MappingProblem(node, "an inverse predicate needs objects that are not literals.")
        graphs = self._resources(keys.get("graphs"))
        return Statement(predicates, objects, inverses, graphs, self._condition(keys))

    def _predicate(self, node: Any) -> TermMap:
        return TermMap(_RDF_TYPE, Kind.IRI) if node == "a" else self._resources([node])[0]

    def _resources(self, node: Any) -> tuple[TermMap, ...]:
        terms = tuple(self._term(entry, {}, Kind.IRI) for entry in as_list(node))
        if any(term.kind is Kind.LITERAL for term in terms):
            raise MappingProblem(as_list(node)[0], "only an object can be a literal.")
        return terms

    def _object(self, node: Any, style: dict[str, Any], kind: Kind | None) -> TermMap | Join:
        if isinstance(node, list) and node:
            return self._term(node[0], style | _style(node[1:]), kind)
        if isinstance(node, dict) and not node.keys().isdisjoint(["mapping", "mappings", "m"]):
            return self._join(section(node, _JOIN, "mapping"))
        return self._term(node, style, kind)

    def _term(self, node: Any, style: dict[str, Any], kind: Kind | None) -> TermMap:
        keys = style | ({"value": node} if isinstance(node, Text) else section(node, _TERM))
        text = as_text(keys["value"]) if "value" in keys else None
        if text is not None and text.endswith("~lang"):
            raise MappingProblem(text, f"a language follows its value: [[value, {text}]].")
        if text is not None and (suffix := _KIND_SUFFIX.search(text)):
            kind = Kind(suffix[1])
        elif "type" in keys:
            if str(as_text(keys["type"])) not in list(Kind):
                raise MappingProblem(node, f"unknown type. {suggestion(keys['type'], Kind)}")
            kind = Kind(keys["type"])
        elif "datatype" in keys or "language" in keys:
            kind = Kind.LITERAL

        value: Value | None = None
        if "function" in keys:
            value = self._iri_call(keys) if kind is Kind.IRI else self._call(keys)
        elif text is not None:
            value = templates.parse(_KIND_SUFFIX.sub("", text), text.line, self._externals)
            if kind is None and templates.looks_like_iri(value, self._prefixes):
                kind = Kind.IRI
            if kind is Kind.IRI:
                value = templates.expand_prefix(value, text.line, self._prefixes)
                value = templates.absolute(value, text.line, self._base)
        elif kind is not Kind.BLANK:
            raise MappingProblem(node, "'value' is missing.")

        datatype = self._term(keys["datatype"], {}, Kind.IRI).value if "datatype" in keys else None
        language = self._value(keys["language"]) if "language" in keys else None
        if language:
            templates.check_language(language, keys["language"].line)
        if bool(datatype) + bool(language) > (kind is Kind.LITERAL):
            raise MappingProblem(
                node, "a literal has a datatype or a language; nothing else has either."
            )
        return TermMap(value, kind or Kind.LITERAL, datatype, language, self._condition(keys))

    def _value(self, node: Any, is_iri: bool = False) -> Value:
        if isinstance(node, dict):
            keys = section(node, _TERM)
            is_iri |= keys.get("type") == Kind.IRI
            if "function" in keys:
                return self._iri_call(keys) if is_iri else self._call(keys)
            if "value" not in keys:
                raise MappingProblem(node, "'value' is missing.")
            return self._value(keys["value"], is_iri)
        text = as_text(node)
        value = templates.parse(text.removesuffix("~iri"), text.line, self._externals)
        if (is_iri or text.endswith("~iri")) and templates.looks_like_iri(value, self._prefixes):
            return templates.expand_prefix(value, text.line, self._prefixes)
        return value

    def _condition(self, keys: dict[str, Any]) -> Call | None:
        calls = [self._call(self._call_keys(node)) for node in as_list(keys.get("condition"))]
        return functions.all_of(calls) if calls else None

    def _call_keys(self, node: Any) -> dict[str, Any]:
        return {"function": node} if isinstance(node, Text) else section(node, _CALL, "function")

    def _iri_call(self, keys: dict[str, Any]) -> Call:
        """Its result may start with a prefix that one of its arguments starts with."""
        call = self._call(keys)
        written = {templates.leading_prefix(own, self._prefixes) for own in find(Template, call)}
        prefixes = {prefix: iri for prefix, iri in self._prefixes.items() if prefix in written}
        return functions.with_prefixes_expanded(call, prefixes)

    def _call(self, keys: dict[str, Any]) -> Call:
        written = as_text(keys["function"])
        name, inline, rest = written.partition("(")
        parameters = _inline_parameters(rest, written.line) if inline else _parameters(keys)
        arguments = tuple((parameter, self._value(value)) for parameter, value, _ in parameters)
        [function] = templates.expand_prefix(
            Template((name.strip(),)), written.line, self._prefixes
        ).parts
        return Call(str(function), arguments, written.line)

    def _join(self, keys: dict[str, Any]) -> Join:
        parent = as_text(keys["mapping"])
        join = Join(str(parent), (), (), parent.line)
        for node in as_list(keys.get("condition")):
            call_keys = self._call_keys(node)
            call = self._call(call_keys)
            if functions.local_name(call.function) != "equal" or len(call.arguments) != 2:
                raise MappingProblem(node, "a join's condition must be 'equal', of two values.")
            # Unless it is marked, the first parameter by name is the child's value.
            sides = [side for _, _, side in _parameters(call_keys)] or ["", ""]
            pairs = sorted(zip(call.arguments, sides, strict=True), key=lambda pair: pair[0][0])
            ((_, child), first_side), ((_, parent_key), second_side) = pairs
            if first_side in ("o", "object") or second_side in ("s", "subject"):
                child, parent_key = parent_key, child
            join = replace(
                join,
                child_keys=(*join.child_keys, child),
                parent_keys=(*join.parent_keys, parent_key),
            )
        return join


def _texts(node: Any) -> dict[str, str]:
    return {str(name): str(as_text(value)) for name, value in as_keys(node).items()}


def _refuse_datatype_as_object(nodes: list[Any], objects: tuple[TermMap | Join, ...]) -> None:
    for node, pair in zip(nodes[1:], pairwise(objects), strict=False):
        match pair:
            case TermMap(kind=Kind.LITERAL), TermMap(Template((str(iri),)), Kind.IRI) if (
                _DATATYPE.fullmatch(iri) and isinstance(node, Text) and not node.endswith("~iri")
            ):
                raise MappingProblem(
                    node,
                    f"a datatype follows its value: [[value, {node}]]. "
                    f"For a second object, write {node}~iri.",
                )


def _style(extra: list[Any]) -> dict[str, Any]:
    """The datatype or language that may follow a value in a list."""
    if not extra:
        return {}
    if len(extra) > 1:
        raise MappingProblem(extra[1], "a value is followed by one datatype or language.")
    text = as_text(extra[0])
    if text.endswith("~lang"):
        return {"language": _at_line(text.removesuffix("~lang"), text.line)}
    return {"datatype": text}


def _parameters(keys: dict[str, Any]) -> Iterator[tuple[str, Any, str]]:
    """Each parameter's name, its value, and the side of a join that it is marked with."""
    for node in as_list(keys.get("parameters")):
        if isinstance(node, list) and len(node) in (2, 3):
            line = getattr(node, "line", 1)
            node = Keys(zip(map(Text, _PARAMETER), node, strict=False))
            node.line = line
        parts = section(node, _PARAMETER, "parameter")
        if "value" not in parts:  # it may be the empty string
            raise MappingProblem(node, "'value' is missing.")
        yield (
            functions.local_name(as_text(parts["parameter"])),
            parts["value"],
            parts.get("from", ""),
        )


def _inline_parameters(text: str, line: int) -> Iterator[tuple[str, Any, str]]:
    """The parameters of `name(a = 1, b = 2)` or `equal(1, 2)`, given what follows `(`."""
    position = 0
    while text.strip() not in ("", ")"):
        end = templates.top_level(text, ",)", line)
        argument, text = text[:end].strip(), text[end + 1 :]
        position += 1
        named = re.fullmatch(r"([\w:-]+)\s*=\s*(.*)", argument, re.S)
        name, value = named.groups() if named else (f"str{position}", argument)
        unquoted = _at_line(re.sub(r"""^(['"])(.*)\1$""", r"\2", value), line)
        is_call = re.fullmatch(r"[\w-]+(:[\w-]+)?\(.*\)", value, re.S)
        yield functions.local_name(name), {"function": unquoted} if is_call else unquoted, ""


def _at_line(text: str, line: int) -> Text:
    located = Text(text)
    located.line = line
    return located
