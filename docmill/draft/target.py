"""The type to draft for, and the properties that its shapes ask for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from rdflib import RDF, SH, Graph, URIRef
from rdflib.term import Node

from docmill.errors import DocmillError, suggestion
from docmill.validate.built_in import shapes_files
from docmill.validate.shapes_graph import check_shapes, read_shapes
from docmill.validate.vocabulary import NAMESPACES, read_vocabulary

type PropertyPath = tuple[str, ...]
_SCHEMA = NAMESPACES[0]
_DEEPEST = 3
_OF_ANY_THING = (("name",), ("description",), ("image",))


@dataclass(frozen=True)
class Target:
    name: str
    kin: frozenset[str]  # the types that a page's own markup may give instead
    shapes: list[Path]
    wanted: dict[PropertyPath, bool]  # with whether it is required


def read_target(written: str, entries: Sequence[str]) -> Target:
    name = re.sub(r"^(schema:|https?://schema\.org/)", "", written)
    vocabulary = read_vocabulary(None)
    if name not in vocabulary.ancestors:
        advice = suggestion(name, vocabulary.ancestors).partition("Choose from")[0]
        raise DocmillError(f"'{name}' is not a type of schema.org. {advice}".strip())
    lineage = vocabulary.ancestors[name]
    built_in = [own.stem for own in shapes_files("rich-results", Path()) if own.stem in lineage]
    files = [path for own in entries or built_in for path in shapes_files(own, Path(own))]
    if entries:
        check_shapes(files)
    graph = read_shapes(files)
    wanted: dict[PropertyPath, bool] = {}
    for shape in sorted(graph.subjects(SH.targetClass, URIRef(_SCHEMA + name)), key=str):
        for path, is_required in _asked(graph, shape, (), True, frozenset()):
            wanted[path] = wanted.get(path, False) or is_required
    closest = max(built_in, key=lambda own: len(vocabulary.ancestors[own]), default=name)
    kin = frozenset(vocabulary.subclasses(closest))
    return Target(name, kin, files, wanted or dict.fromkeys(_OF_ANY_THING, False))


def _asked(
    graph: Graph, shape: Node, above: PropertyPath, is_required: bool, seen: frozenset[Node]
) -> Iterator[tuple[PropertyPath, bool]]:
    if shape in seen or len(above) >= _DEEPEST:
        return
    seen |= {shape}
    is_required &= graph.value(shape, SH.severity) in (None, SH.Violation)
    written = graph.value(shape, SH.path)
    paths = [()] if written is None else _paths(graph, written)
    is_required &= len(paths) == 1
    is_asked = int(str(graph.value(shape, SH.minCount) or 0)) > 0
    for path in (above + own for own in paths):
        if is_asked:
            yield path, is_required and not above
        for part in (*graph.objects(shape, SH.property), *graph.objects(shape, SH.node)):
            yield from _asked(graph, part, path, is_required, seen)
        for choices in graph.objects(shape, SH["or"]):
            for choice in graph.items(choices):
                yield from _asked(graph, choice, path, False, seen)


def _paths(graph: Graph, path: Node) -> list[PropertyPath]:
    if isinstance(path, URIRef):
        return [(path.removeprefix(_SCHEMA),)] if path.startswith(_SCHEMA) else []
    if choices := graph.value(path, SH.alternativePath):
        return [own for choice in graph.items(choices) for own in _paths(graph, choice)]
    found: list[PropertyPath] = [()] if (path, RDF.first, None) in graph else []
    for step in graph.items(path):
        found = [start + end for start in found for end in _paths(graph, step)]
    return found
