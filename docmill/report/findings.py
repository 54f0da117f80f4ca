"""Lead each result of the validation back to its documents and their files."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from docmill.accounts import Finding
from docmill.document_graphs import DocumentGraph
from docmill.nquads import split_literal, split_statement
from docmill.report.source_files import SourceFiles

# Gives the documents, each with the lines that pass a test.
type Documents = Callable[[Callable[[bytes], bool]], Iterable[DocumentGraph]]
type Owners = dict[tuple[str | None, ...], set[tuple[str, str]]]


def traced(
    findings: Sequence[Finding],
    documents: Documents,
    files: SourceFiles,
) -> Iterator[Mapping[str, object]]:
    """The documents that state the very value; or else that describe, or else name, the node."""
    wanted = {finding["focus"] for finding in findings if not finding["documents"]}
    describing = _describing(wanted, documents) if wanted else {}
    undescribed = {focus for focus in wanted if (focus,) not in describing}
    naming = _naming(undescribed, documents) if undescribed else {}
    for finding in findings:
        focus = finding["focus"]
        owners = (
            {(own["id"], own["url"]) for own in finding["documents"]}
            or describing.get((focus, finding["path"], finding["value"]))
            or describing.get((focus,))
            or naming.get((focus,), set())
        )
        places = [
            {"id": name or None, "url": url, "file": files.of(name, url)}
            for name, url in sorted(owners)
        ]
        yield {**finding, "documents": places}


def _describing(nodes: set[str], documents: Documents) -> Owners:
    subjects = {f"<{node}>".encode() for node in nodes}
    owners: Owners = defaultdict(set)
    for document in documents(lambda line: line[: line.index(b" ")] in subjects):
        for line in document.lines:
            triple = tuple(map(_text, split_statement(line)[:3]))
            for key in (triple, triple[:1]):
                owners[key].add((document.id, document.url))
    return owners


def _naming(nodes: set[str], documents: Documents) -> Owners:
    owners: Owners = defaultdict(set)
    for document in documents(lambda line: _object(line) in nodes):
        for line in document.lines:
            owners[_object(line),].add((document.id, document.url))
    return owners


def _object(line: bytes) -> str:
    return _text(split_statement(line)[2])


def _text(term: bytes) -> str:
    return term[1:-1].decode() if term.startswith(b"<") else json.loads(split_literal(term)[0])
