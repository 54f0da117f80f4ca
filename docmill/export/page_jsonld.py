"""Each document's statements as nested JSON-LD, to paste into a page's <script>."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from docmill.digests import digest
from docmill.document_graphs import DocumentGraph, read_document_graphs
from docmill.nquads import RDF_TYPE, split_literal, split_statement

_RDF_TYPE = RDF_TYPE[1:-1].decode()
_SCHEMA_ORG = re.compile(r"(https?://schema\.org/)([A-Za-z0-9]+)")
_UNSAFE_IN_SCRIPT = {ord(mark): f"\\u{ord(mark):04x}" for mark in "<>&\u2028\u2029"}
_DEEPEST = 50


def export_pages(
    graphs: Sequence[Path], owners: Sequence[Path], joins: Sequence[Path], folder: Path
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for document in read_document_graphs(zip(graphs, owners, strict=True), joins):
        if document.id and document.lines:
            text = json.dumps(nested(document), indent=2, ensure_ascii=False)
            path = folder / _file_name(document.id)
            path.write_text(text.translate(_UNSAFE_IN_SCRIPT) + "\n", "utf-8")


def nested(document: DocumentGraph) -> dict[str, Any]:
    """A node is written out where it is first mentioned, starting from the document's own."""
    unwritten: dict[str, dict[str, dict[bytes, None]]] = defaultdict(lambda: defaultdict(dict))
    for subject, predicate, term, _ in map(split_statement, document.lines):
        unwritten[subject[1:-1].decode()][predicate[1:-1].decode()][term] = None
    terms = [term for own in unwritten.values() for values in own.values() for term in values]
    mentioned = {term[1:-1].decode() for term in terms if term.startswith(b"<")}
    predicates = sorted(predicate for own in unwritten.values() for predicate in own)
    vocabulary = next((own[1] for own in map(_SCHEMA_ORG.fullmatch, predicates) if own), "")

    def short(iri: str) -> str:
        found = _SCHEMA_ORG.fullmatch(iri)
        return found[2] if found and found[1] == vocabulary else iri

    def node(iri: str, depth: int) -> dict[str, Any]:
        written: dict[str, Any] = {"@id": iri}
        properties = unwritten.pop(iri, {}) if depth < _DEEPEST else {}
        for predicate, own in sorted(properties.items(), key=lambda pair: pair[0] != _RDF_TYPE):
            if predicate == _RDF_TYPE and all(term.startswith(b"<") for term in own):
                written["@type"] = _one_or_many(short(term[1:-1].decode()) for term in own)
            else:
                written[short(predicate)] = _one_or_many(value(term, depth + 1) for term in own)
        return written

    def value(term: bytes, depth: int) -> Any:
        if term.startswith(b"<"):
            return node(term[1:-1].decode(), depth)
        quoted, language, datatype = map(bytes.decode, split_literal(term))
        about = {"@language": language} if language else {"@type": short(datatype)}
        return (
            {"@value": json.loads(quoted), **about} if language or datatype else json.loads(quoted)
        )

    in_order = sorted(unwritten, key=lambda iri: (iri != document.id, iri in mentioned))
    tops = [node(iri, 0) for iri in in_order if iri in unwritten]
    context = {"@context": {"@vocab": vocabulary}} if vocabulary else {}
    return context | (tops[0] if len(tops) == 1 else {"@graph": tops})


def _one_or_many(values: Iterable[Any]) -> Any:
    first, *others = values
    return [first, *others] if others else first


def _file_name(document_id: str) -> str:
    readable = "-".join(
        re.findall(r"[A-Za-z0-9]+", document_id.rstrip("/").rpartition("/")[2].partition("~")[0])
    )
    return f"{readable[-60:].lstrip('-') or 'page'}.{digest(document_id)[:16]}.jsonld"
