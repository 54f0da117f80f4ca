"""The functions that a mapping may call: the built-in ones, the user's, and comparisons."""

import re
import sys
from annotationlib import Format
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from inspect import signature
from itertools import product
from pathlib import Path
from typing import Any

from docmill.errors import suggestion
from docmill.materialize.corrected_functions import CORRECTED
from docmill.materialize.function_values import Result, as_result, flattened
from docmill.materialize.located_yaml import MappingProblem
from docmill.materialize.prefixes import IDLAB
from docmill.materialize.rules import Call, Template
from docmill.materialize.user_functions import declared_in

# No mapping can spell these names.
_ALL_OF = "all of"
_EXPAND = "expand prefix"
# These are also called where a value is missing, with None, which equals only the empty string.
_COMPARISONS: dict[str, tuple[int, Callable[..., bool]]] = {
    "equal": (2, lambda left, right: _are_equal(left, right)),
    "notEqual": (2, lambda left, right: not _are_equal(left, right)),
    "isNull": (1, lambda value: value is None),
}
_CHOOSERS = {"controls_if", "controls_if_cast", "other_coalesce"}  # which see missing values too
_UNREPEATABLE = {"uuid", "date_now", "math_randomNumber"}
_ARRAY_PARAMETERS = {"p_array_a", "param_rep_b", "p_any_rep_e", "p_rep_i"}


@dataclass
class Function:
    """A function as one call uses it: its arguments come in the order that the call gives them."""

    run: Callable[..., Any]
    takes_missing: bool = False
    takes_lists: bool = False  # or else it is called for each item of another function's list
    arrays: Collection[int] = ()  # the arguments that take all of a row's values at once

    def combinations(self, choices: Sequence[Sequence[Result]]) -> Iterator[tuple[Any, ...]]:
        return product(*(self._offered(index, own) for index, own in enumerate(choices)))

    def _offered(self, index: int, values: Sequence[Result]) -> Sequence[Any]:
        present = [value for value in values if value is not None]
        if index in self.arrays:
            items = [item or "" for item in flattened(present)]
            return [items] if present or self.takes_missing else []
        if not self.takes_lists:
            present = [item for item in flattened(present) if item is not None]
        return present or ([None] if self.takes_missing else [])

    def __call__(self, arguments: Sequence[Any]) -> Result:
        return as_result(self.run(*arguments))


def local_name(iri: str) -> str:
    return iri[max(map(iri.rfind, "#/:")) + 1 :]


def all_of(conditions: Sequence[Call]) -> Call:
    if len(conditions) == 1:
        return conditions[0]
    return Call(_ALL_OF, tuple(("", condition) for condition in conditions))


def with_prefixes_expanded(call: Call, prefixes: Mapping[str, str]) -> Call:
    """In its result, so that the function sees its arguments as they are written."""
    for prefix, namespace in prefixes.items():
        arguments = call, Template((f"{prefix}:",)), Template((namespace,))
        call = Call(_EXPAND, tuple(("", argument) for argument in arguments), call.line)
    return call


@cache
def resolve(call: Call, files: tuple[Path, ...]) -> Function:
    name = local_name(call.function)
    if name == _ALL_OF:
        return Function(lambda *verdicts: all(verdict == "true" for verdict in verdicts))
    if name == _EXPAND:
        return Function(_expand)
    if name in _COMPARISONS and call.function.removesuffix(name) in IDLAB:
        arity, comparison = _COMPARISONS[name]
        if len(call.arguments) != arity:
            raise MappingProblem(
                call, f"{name} takes {arity} parameters, not {len(call.arguments)}."
            )
        return Function(comparison, takes_missing=True)
    return _declared(call, name, files)


def _declared(call: Call, name: str, files: tuple[Path, ...]) -> Function:
    from docmill.materialize import morph  # slow to import, and most mappings call no function

    built_in = morph.built_in_functions() | CORRECTED
    own = {iri: declared for path in files for iri, declared in declared_in(path).items()}
    known = {iri: it for iri, it in built_in.items() if local_name(iri) not in _UNREPEATABLE} | own
    if call.function not in known:
        if call.function in built_in:
            raise MappingProblem(call, f"{name} would give another graph in every run.")
        namesakes = [iri for iri in known if local_name(iri) == name and iri != name]
        advice = (
            f"Did you mean {' or '.join(namesakes)}?"
            if namesakes
            else suggestion(name, {*map(local_name, known), *_COMPARISONS} - {name})
        )
        raise MappingProblem(call, f"there is no function {call.function}. {advice}")
    function, parameters = known[call.function]
    names = _python_names(call, function, parameters)
    arrays = {key for key, iri in parameters.items() if local_name(iri) in _ARRAY_PARAMETERS}

    def run(*arguments: Any) -> Any:
        given: dict[str, list[Any]] = {}
        for key, argument in zip(names, arguments, strict=True):
            given.setdefault(key, []).extend(argument if key in arrays else [argument])
        # A parameter that is given several times is an array too.
        return function(
            **{key: it if key in arrays or len(it) > 1 else it[0] for key, it in given.items()}
        )

    def run_aside(*arguments: Any) -> Result:
        with redirect_stdout(sys.stderr):  # standard output may be carrying the graph
            return as_result(run(*arguments))

    places = {index for index, key in enumerate(names) if key in arrays}
    if call.function in own:
        return Function(run_aside, takes_lists=True, arrays=places)
    return Function(run, takes_missing=name in _CHOOSERS, arrays=places)


def _python_names(
    call: Call, function: Callable[..., Any], parameters: Mapping[str, str]
) -> list[str]:
    """The Python parameter that each of the call's arguments goes to."""
    name = local_name(call.function)
    exact = {local_name(iri): python_name for python_name, iri in parameters.items()}
    alike = {_stem(parameter): python_name for parameter, python_name in exact.items()}
    names = []
    for parameter, _ in call.arguments:
        if not (python_name := exact.get(parameter) or alike.get(_stem(parameter))):
            raise MappingProblem(
                call, f"{name} has no parameter '{parameter}'. {suggestion(parameter, exact)}"
            )
        names.append(python_name)
    # An annotation may name what is imported only for a type checker.
    own = signature(function, annotation_format=Format.STRING).parameters
    for parameter, python_name in exact.items():
        declared = own.get(python_name)
        if python_name not in names and declared and declared.default is declared.empty:
            raise MappingProblem(call, f"{name} needs the parameter '{parameter}'.")
    return names


def _stem(parameter: str) -> str:
    """Editions of the vocabularies differ: valueParam(eter), p(aram)_int_i_from, (_)str."""
    return re.sub(r"^(p_|param_|_)?(string_)?", "", parameter).replace("Parameter", "Param")


def _expand(text: str, prefix: str, namespace: str) -> str:
    return namespace + text.removeprefix(prefix) if text.startswith(prefix) else text


def _are_equal(left: str | None, right: str | None) -> bool:
    return (left, right) != (None, None) and (left or "") == (right or "")
