"""Read an RDF file in any common syntax, and nothing else that it refers to."""

import json
import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pyoxigraph
from rdflib import Graph, Literal
from rdflib.plugins.parsers.jsonld import to_rdf

from docmill.errors import DocmillError, suggestion
from docmill.validate.engine import literals_as_written

_JSON_LD = "application/ld+json"
_RDF_XML = "application/rdf+xml"
_SYNTAXES = {
    ".nq": "application/n-quads",
    ".nt": "application/n-triples",
    ".ttl": "text/turtle",
    ".trig": "application/trig",
    **dict.fromkeys([".rdf", ".xml", ".owl"], _RDF_XML),
    **dict.fromkeys([".jsonld", ".json"], _JSON_LD),
}
_SCHEMA_ORG = {"@vocab": "http://schema.org/", "schema": "http://schema.org/"}
_KEYWORD_ALIASES = {"id": "@id", "type": "@type"}


def base_of(path: Path) -> str:
    """Relative IRIs must not depend on the folder that the file lies in."""
    return f"file:///shapes/{quote(path.name)}"


def read_triples(path: Path) -> Iterator[tuple[str, str, str]]:
    """The triples of all the file's graphs, with terms as in N-Triples."""
    syntax = _SYNTAXES.get(path.suffix.lower())
    if not syntax:
        raise DocmillError(
            f"{path}: its ending names no syntax. {suggestion(path.suffix, _SYNTAXES)}"
        )
    try:
        data = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
        if syntax == _JSON_LD:
            yield from _json_ld(data, base_of(path))
        else:
            plain = BytesIO(_plain(data, syntax))
            for own in pyoxigraph.parse(plain, syntax, base_iri=_base(syntax, path)):
                if pyoxigraph.Triple in (type(own.subject), type(own.object)):
                    raise ValueError("SHACL does not cover quoted triples")
                yield str(own.subject), str(own.predicate), str(own.object)
    except Exception as error:  # rdflib's JSON-LD parser fails in many ways
        raise DocmillError(f"{path} could not be read as {syntax}: {error}") from error


def read_lines(path: Path) -> list[bytes]:
    """As in graph.nq, but with blank nodes, which are numbered as they come."""
    labels: dict[str, str] = {}

    def numbered(term: str) -> str:
        return labels.setdefault(term, f"_:b{len(labels) + 1}") if term[0] == "_" else term

    return sorted(f"{numbered(s)} {p} {numbered(o)} .\n".encode() for s, p, o in read_triples(path))


def _plain(data: bytes, syntax: str) -> bytes:
    """Without a word, pyoxigraph skips the rest of a line after a lone CR, reads XML that is cut
    short, and drops the text before a comment or CDATA section.
    """
    if syntax != _RDF_XML:
        return re.sub(rb"\r\n?", b"\n", data) if _is_by_lines(syntax) else data
    from lxml import etree

    parser = etree.XMLParser(remove_comments=True, remove_pis=True, resolve_entities="internal")
    return etree.tostring(etree.fromstring(data, parser), encoding="utf-8")


def _is_by_lines(syntax: str) -> bool:
    return syntax.startswith("application/n-")


def _base(syntax: str, path: Path) -> str | None:
    return None if _is_by_lines(syntax) else base_of(path)


def _json_ld(data: bytes, base: str) -> Iterator[tuple[str, str, str]]:
    union = Graph(store="SimpleMemory")  # it knows no named graphs, and keeps the file's order
    document = json.loads(data, object_hook=_with_own_context)
    if not isinstance(document, dict | list):
        raise ValueError("it holds neither an object nor a list")
    with literals_as_written():
        to_rdf(document, union, base, version=1.1)
    for subject, predicate, value in union:
        yield subject.n3(), predicate.n3(), _written(value)


def _written(term: Any) -> str:
    if not isinstance(term, Literal):
        return str(term.n3())
    datatype = pyoxigraph.NamedNode(term.datatype) if term.datatype else None
    return str(pyoxigraph.Literal(str(term), datatype=datatype, language=term.language))


def _with_own_context(node: dict[str, Any]) -> dict[str, Any]:
    if "@import" in node:
        raise ValueError(f"the context {node['@import']} is not fetched; put it in the file")
    for name in (node.get("@id"), *_listed(node.get("@type"))):
        if isinstance(name, str) and " " in name:  # the node would be left out, and so pass
            raise ValueError(f"'{name}' has a space, so it is not an IRI")
    if "@context" in node:
        node["@context"] = _inline(node["@context"])
    return node


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _inline(context: Any) -> Any:
    if isinstance(context, list):
        return list(map(_inline, context))
    if not isinstance(context, str):
        return context
    if context.rstrip("/") in ("http://schema.org", "https://schema.org"):
        return _SCHEMA_ORG | _KEYWORD_ALIASES
    raise ValueError(f"the context {context} is not fetched; put it in the file")
