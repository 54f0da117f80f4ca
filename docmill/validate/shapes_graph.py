"""Read shapes files, and refuse those that could not be applied as they are written."""

from collections.abc import Sequence
from pathlib import Path

from rdflib import SH, Graph, Literal, URIRef

from docmill.errors import DocmillError, suggestion
from docmill.validate import built_in, engine
from docmill.validate.lexical_forms import exact
from docmill.validate.rdf_input import base_of
from docmill.validate.vocabulary import read_vocabulary

_SHACL = str(SH)
_TERMS = {str(term).removeprefix(_SHACL) for term in dir(SH)} | {"in", "class", "and", "or", "not"}
# SHACL's advanced features, JavaScript and inference, which would be skipped without a word.
_UNSUPPORTED = ("target", "rule", "expression", "js", "entailment")


def read_shapes(paths: Sequence[Path], vocabulary: Path | None = None) -> Graph:
    # This store keeps the order of the files, which pySHACL's messages follow.
    shapes = Graph(store="SimpleMemory", bind_namespaces="core")
    for path in dict.fromkeys(paths):
        try:
            with engine.literals_as_written():
                for text in built_in.texts(path, vocabulary):
                    shapes.parse(data=text, format="turtle", publicID=base_of(path))
        except (SyntaxError, ValueError, IndexError, AssertionError) as error:  # as rdflib raises
            raise DocmillError(f"The shapes file {path} is not Turtle: {error}") from error
        for name in _UNSUPPORTED:
            if (None, SH[name], None) in shapes:
                raise DocmillError(
                    f"{path}: sh:{name} is not supported; only SHACL Core and SHACL-SPARQL are."
                )
    for subject, predicate, value in list(shapes):
        if isinstance(value, Literal) and (right := exact(value)) is not value:
            shapes.remove((subject, predicate, value)).add((subject, predicate, right))
    return shapes


def check_shapes(paths: Sequence[Path], vocabulary: Path | None = None) -> None:
    """Before a long run, a misspelled term is an error too."""
    if doubts := doubts_about(paths, vocabulary):
        raise DocmillError("\n".join(doubts))


def doubts_about(paths: Sequence[Path], vocabulary: Path | None) -> list[str]:
    """Refuse shapes that cannot be applied; name the terms that the W3C would have ignored."""
    if vocabulary:
        read_vocabulary(vocabulary)
    shapes, files = read_shapes(paths, vocabulary), ", ".join(map(str, dict.fromkeys(paths)))
    try:
        engine.Engine(shapes).check()
    except engine.CannotValidate as error:
        raise DocmillError(f"The shapes in {files} cannot be used: {error}") from error
    used = {
        term.removeprefix(_SHACL)
        for term in {*shapes.predicates(), *shapes.objects()}
        if isinstance(term, URIRef) and term.startswith(_SHACL)
    }
    return [
        f"{files}: SHACL has no sh:{name}. {suggestion(name, _TERMS)}"
        for name in sorted(used - _TERMS - {""})
    ]
