"""A dataset's graph in Oxigraph, loaded once for all queries until the graph changes."""

import json
import shutil
import tempfile
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from pyoxigraph import DefaultGraph, Quad, Store

from docmill.digests import digest
from docmill.errors import DocmillError

_USUAL_PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}


def ask(dataset: Path, query: str) -> Any:
    """The mapping's prefixes need no declaration, and the default graph is the union of all."""
    # On one line, which an error's line number then leaves out.
    prologue = "".join(f"PREFIX {name}: <{iri}> " for name, iri in _prefixes(dataset).items())
    store = _store(dataset)
    try:
        return store.query(f"{prologue}\n{query}")
    except SyntaxError as error:
        raise DocmillError(_explain(str(error))) from error


def _explain(error: str) -> str:
    place, _, expected = error.removeprefix("error at ").partition(": ")
    line, _, column = place.partition(":")
    if not line.isdecimal():
        return f"The query is not valid SPARQL: {error}"
    cause = ": a prefix is not declared" if "Prefix not found" in expected else ""
    return f"The query is not valid SPARQL at line {int(line) - 1}, column {column}{cause}."


def _prefixes(dataset: Path) -> dict[str, str]:
    context = {}
    if (path := dataset / "graph.jsonld").exists():
        with path.open("rb") as lines:
            context = json.loads(b"".join(islice(lines, 2)).rstrip(b",\n") + b"}")["@context"]
    return {**_USUAL_PREFIXES, "schema": context.pop("@vocab", "http://schema.org/"), **context}


def _store(dataset: Path) -> Store:
    graph, stores = dataset / "graph.nq", dataset / ".work/store"
    status = graph.stat()
    folder = stores / digest(f"{status.st_size} {status.st_mtime_ns} {status.st_ino}")
    if not folder.exists():
        stores.mkdir(parents=True, exist_ok=True)
        for old in stores.glob("[0-9a-f]*"):
            shutil.rmtree(old, ignore_errors=True)
        with tempfile.TemporaryDirectory(dir=stores) as scratch:
            _load(graph, draft := Path(scratch, "store"))
            with suppress(OSError):  # another query was quicker
                draft.rename(folder)
    return Store.read_only(str(folder))


def _load(graph: Path, folder: Path) -> None:
    store = Store(str(folder))
    store.bulk_load(str(graph), "application/n-quads")
    # Oxigraph's own union overrides FROM, and repeats a triple for each graph that holds it.
    store.bulk_extend(
        Quad(quad.subject, quad.predicate, quad.object, DefaultGraph())
        for name in store.named_graphs()
        for quad in store.quads_for_pattern(None, None, None, name)
    )
    store.flush()
