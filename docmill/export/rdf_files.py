"""graph.nq in syntaxes that have no named graphs, and so hold all graphs as one."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import BinaryIO
from xml.sax.saxutils import escape, quoteattr

from docmill.document_xml import DECLARATION, legal_text
from docmill.errors import DocmillError
from docmill.nquads import RDF_TYPE, split_literal, split_statement

type Triple = tuple[bytes, bytes, bytes]
_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_NAME = re.compile(r"[A-Za-z_]([\w.-]*[\w-])?", re.ASCII)
_XML_NAME_AT_END = re.compile(r"[A-Za-z_][\w.-]*$", re.ASCII)


def write_rdf(graph: Path, prefixes: Mapping[str, str], destination: Path) -> None:
    """The destination's extension chooses the syntax."""
    with graph.open("rb") as lines, destination.open("wb") as stream:
        # Sorted statements that differ only in their graph are neighbours.
        triples = (key for key, _ in groupby(split_statement(line)[:3] for line in lines))
        if destination.suffix == ".nt":
            stream.writelines(b"%s %s %s .\n" % triple for triple in triples)
        elif destination.suffix == ".ttl":
            _turtle(triples, prefixes, stream)
        else:
            stream.write(DECLARATION)
            stream.writelines(piece.encode() for piece in _rdf_xml(triples))


def _turtle(triples: Iterable[Triple], prefixes: Mapping[str, str], stream: BinaryIO) -> None:
    usable = {
        name: iri
        for name, iri in sorted({"schema": "http://schema.org/", **prefixes}.items())
        if _NAME.fullmatch(name) and name[0] != "_" and iri.endswith(("/", "#"))
    }

    @cache
    def short(term: bytes) -> bytes:
        iri = term[1:-1].decode()
        for name, namespace in usable.items():
            if iri.startswith(namespace) and _NAME.fullmatch(local := iri[len(namespace) :]):
                return f"{name}:{local}".encode()
        return term

    stream.writelines(f"@prefix {name}: <{iri}> .\n".encode() for name, iri in usable.items())
    for subject, own in groupby(triples, itemgetter(0)):
        pairs = (
            b"a " + short(term)
            if p == RDF_TYPE and term.startswith(b"<")
            else b"%s %s" % (short(p), term)
            for _, p, term in own
        )
        stream.write(b"\n%s\n    %s .\n" % (subject, b" ;\n    ".join(pairs)))


def _rdf_xml(triples: Iterable[Triple]) -> Iterator[str]:
    yield f'<rdf:RDF xmlns:rdf="{_RDF}">\n'
    tags_of = cache(_tags)
    for subject, own in groupby(triples, itemgetter(0)):
        yield f"  <rdf:Description rdf:about={quoteattr(subject[1:-1].decode())}>\n"
        for _, predicate, term in own:
            opening, closing = tags_of(predicate[1:-1].decode())
            if term.startswith(b"<"):
                yield f"    <{opening} rdf:resource={quoteattr(term[1:-1].decode())}/>\n"
                continue
            quoted, language, datatype = map(bytes.decode, split_literal(term))
            if (text := json.loads(quoted)) != legal_text(text):
                raise DocmillError(
                    f"RDF/XML cannot hold a control character of {subject.decode()}. Export turtle."
                )
            kind = (
                f' xml:lang="{language}"'
                if language
                else datatype and f" rdf:datatype={quoteattr(datatype)}"
            )
            yield f"    <{opening}{kind}>{escape(text, {chr(13): '&#13;'})}</{closing}>\n"
        yield "  </rdf:Description>\n"
    yield "</rdf:RDF>\n"


def _tags(predicate: str) -> tuple[str, str]:
    if not (name := _XML_NAME_AT_END.search(predicate)):
        raise DocmillError(
            f"RDF/XML cannot hold the property <{predicate}>, which does not end in an XML name. "
            "Export turtle, or map the field to another property."
        )
    return f"{name[0]} xmlns={quoteattr(predicate[: name.start()])}", name[0]
