"""Read shapes files, and refuse those that could not be applied as they are written."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from rdflib import SH, Graph, URIRef

from docmill.errors import DocmillError, suggestion
from docmill.validate import engine

_SHACL = str(SH)
_TERMS = {str(term).removeprefix(_SHACL) for term in dir(SH)} | {"in", "class", "and", "or", "not"}
# SHACL's advanced features and JavaScript, which would be skipped without a word.
_UNSUPPORTED = {"target", "rule", "expression", "js"}


def read_shapes(paths: Sequence[Path]) -> Graph:
    # This store keeps the order of the files, which pySHACL's messages follow.
    shapes = Graph(store="SimpleMemory", bind_namespaces="core")
    for path in paths:
        try:
            with engine.literals_as_written():
                # Relative IRIs must not depend on the folder that the file lies in.
                base = f"file:///shapes/{quote(path.name)}"
                shapes.parse(data=path.read_text("utf-8-sig"), format="turtle", publicID=base)
        except (SyntaxError, ValueError, IndexError, AssertionError) as error:  # as rdflib raises
            raise DocmillError(f"The shapes file {path} is not Turtle: {error}") from error
        _check_terms(shapes, path)
    return shapes


def check_shapes(paths: Sequence[Path]) -> None:
    try:
        engine.check(read_shapes(paths))
    except engine.CannotValidate as error:
        raise DocmillError(
            f"The shapes in {', '.join(map(str, paths))} cannot be used: {error}"
        ) from error


def _check_terms(shapes: Graph, path: Path) -> None:
    terms = {*shapes.predicates(), *shapes.objects()}
    used = {
        term.removeprefix(_SHACL)
        for term in terms
        if isinstance(term, URIRef) and term.startswith(_SHACL)
    }
    for name in sorted(used - {""}):
        if name in _UNSUPPORTED and (None, SH[name], None) in shapes:
            raise DocmillError(
                f"{path}: sh:{name} is not supported; only SHACL Core and SHACL-SPARQL are."
            )
        if name not in _TERMS:
            raise DocmillError(f"{path}: SHACL has no sh:{name}. {suggestion(name, _TERMS)}")
