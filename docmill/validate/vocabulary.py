"""schema.org's terms, from an official release or from the conversion that pySHACL ships."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from docmill.errors import DocmillError
from docmill.validate.engine import SHIPPED_VOCABULARY
from docmill.validate.rdf_input import read_triples

NAMESPACES = ("http://schema.org/", "https://schema.org/")
_SCHEMA_TERM = re.compile(r"<https?://schema\.org/([^>]+)>")
_LAST_WORD = re.compile(r"<.*[/#](\w+)>")
# How the shipped conversion spells schema.org's datatypes.
_DATATYPES = {
    "#string": "Text",
    "#IRI": "URL",
    "#boolean": "Boolean",
    "#date": "Date",
    "#dateTime": "DateTime",
    "#time": "Time",
    "#duration": "Duration",
    "#float": "Number",
    "#integer": "Integer",
}

type Relation = defaultdict[str, set[str]]


@dataclass
class Vocabulary:
    """Terms are names without a namespace."""

    terms: set[str]
    ancestors: dict[str, set[str]]  # of each class, itself included
    domains: Relation
    ranges: Relation

    def subclasses(self, name: str) -> list[str]:
        return sorted({name, *(own for own, above in self.ancestors.items() if name in above)})


@cache
def read_vocabulary(release: Path | None) -> Vocabulary:
    said: defaultdict[str, Relation] = defaultdict(lambda: defaultdict(set))
    for subject, predicate, value in read_triples(release or SHIPPED_VOCABULARY):
        said[_LAST_WORD.sub(r"\1", predicate)][_name(subject)].add(_name(value))
    domains, ranges = said["domainIncludes"], said["rangeIncludes"]
    if release and not domains:
        raise DocmillError(f"{release} is not a release of schema.org: it has no domainIncludes.")
    if not release:
        for owner, shapes in said["property"].items():
            for shape in shapes:
                for name in said["path"][shape]:
                    domains[name].add(owner)
                    ranges[name].update(_expected(shape, said))
    classes = [name for name, kinds in said["type"].items() if "#Class" in kinds]
    ancestors = {name: _ancestors(name, said["subClassOf"]) for name in classes if name.isalnum()}
    terms = {name for name in [*said["type"], *domains, *_DATATYPES.values()] if name.isalnum()}
    return Vocabulary(terms, ancestors, domains, ranges)


def _name(term: str) -> str:
    if own := _SCHEMA_TERM.fullmatch(term):
        return own[1]
    return _LAST_WORD.sub(r"#\1", term) if term.startswith("<http://www.w3.org/") else term


def _expected(node: str, said: dict[str, Relation]) -> Iterator[str]:
    for constraint in ("class", "datatype", "nodeKind"):
        yield from (_DATATYPES.get(name, name) for name in said[constraint][node])
    for link in ("or", "first", "rest"):
        for other in said[link][node]:
            yield from _expected(other, said)


def _ancestors(name: str, parents: Relation) -> set[str]:
    found, waiting = {"Thing"}, [name]
    while waiting:
        found.add(own := waiting.pop())
        waiting += parents[own] - found
    return found
