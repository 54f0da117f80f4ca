"""Find a mapping's mistakes before any document is read."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from docmill.errors import DocmillError, suggestion
from docmill.materialize import functions, prefixes, xpath
from docmill.materialize.located_yaml import MappingProblem
from docmill.materialize.rules import (
    Call,
    Formulation,
    Join,
    Mapping,
    Reference,
    Source,
    Token,
    TriplesMap,
    find,
)
from docmill.materialize.templates import TOKEN


@contextmanager
def locating(path: Path, triples_map: str = "") -> Iterator[None]:
    try:
        yield
    except MappingProblem as problem:
        line = f", line {problem.line}" if problem.line else ""
        within = f", mapping '{triples_map}'" if triples_map else ""
        raise DocmillError(f"{path}{line}{within}: {problem}") from problem


def check(mapping: Mapping, given: Collection[Token] = ()) -> None:
    """`given` are the tokens that have a value even in rows of files."""
    names = [triples_map.name for triples_map in mapping.triples_maps]
    for triples_map in mapping.triples_maps:
        with locating(mapping.path, triples_map.name):
            for source in triples_map.sources:
                _check_references(mapping, triples_map, source)
                if source.path:
                    check_tokens(mapping, triples_map, source, given)
            for call in find(Call, triples_map):
                functions.resolve(call, mapping.function_files)
            for join in find(Join, triples_map):
                if join.parent not in names:
                    advice = suggestion(join.parent, names)
                    raise MappingProblem(join, f"there is no mapping '{join.parent}'. {advice}")


def needs_own_process(mapping: Mapping) -> bool:
    """Whether `check` would start Saxon, or run a user's code."""
    return bool(mapping.function_files) or any(
        xpath.problem_with(reference.path, prefixes.for_xpath(mapping, source))
        for triples_map in mapping.triples_maps
        for source in triples_map.sources
        if source.formulation is Formulation.XPATH
        for reference in (source.iterator, *mapping.references(triples_map))
    )


def _check_references(mapping: Mapping, triples_map: TriplesMap, source: Source) -> None:
    references = mapping.references(triples_map)
    if source.formulation is Formulation.XPATH:
        _check_xpaths(source.iterator, references, prefixes.for_xpath(mapping, source))
    elif source.formulation is Formulation.JSONPATH:
        from docmill.materialize import json_rows

        for reference in (source.iterator, *references):
            json_rows.compile_path(reference)


def _check_xpaths(iterator: Reference, references: list[Reference], known: dict[str, str]) -> None:
    problems = {own: xpath.problem_with(own.path, known) for own in (iterator, *references)}
    later = [own for own, problem in problems.items() if problem]
    if not later:
        return
    from docmill.materialize import xpath3

    for own in later:
        if problem := xpath3.problem_with(own.path, known):
            raise MappingProblem(
                own, f"bad XPath {own.path}: {problems[own]} As XPath 3.1: {problem}"
            )
    # Saxon runs the iterator for a later reference, and all references for a later iterator.
    for own in references if iterator in later else [iterator]:
        if own not in later and (problem := xpath3.problem_with(own.path, known)):
            raise MappingProblem(
                own,
                f"{own.path} must be XPath 3.1 too, because {later[0].path} is. That has no "
                f"docmill: or re: functions. {problem}",
            )


def check_tokens(
    mapping: Mapping, triples_map: TriplesMap, source: Source, given: Collection[Token]
) -> None:
    paths = (own.path for own in (source.iterator, *mapping.references(triples_map)))
    used = {*find(Token, triples_map), *map(Token, TOKEN.findall(" ".join(paths)))}
    for token in sorted(used - set(given)):
        raise MappingProblem(
            source.iterator,
            f"{token} has no value in the rows of {source.access}. "
            f"With `docmill map`, give --{token.name.lower()}.",
        )
