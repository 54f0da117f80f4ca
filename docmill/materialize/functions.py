"""The functions that a mapping may call: morph-kgc's, the user's, and comparisons."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from inspect import signature
from itertools import product
from pathlib import Path
from typing import Any

from docmill.errors import suggestion
from docmill.materialize.located_yaml import MappingProblem
from docmill.materialize.rules import Call
from docmill.materialize.user_functions import declared_in

_IDLAB = ("", "https://w3id.org/imec/idlab/function#", "http://example.com/idlab/function/")
_ALL_OF = "all of"  # no mapping can spell this name
# These are also called where a value is missing, with None, which equals only the empty string.
_COMPARISONS: dict[str, tuple[int, Callable[..., bool]]] = {
    "equal": (2, lambda left, right: _are_equal(left, right)),
    "notEqual": (2, lambda left, right: not _are_equal(left, right)),
    "isNull": (1, lambda value: value is None),
}
_CHOOSERS = {"controls_if", "controls_if_cast", "other_coalesce"}  # which see missing values too
_UNREPEATABLE = {"uuid", "date_now", "math_randomNumber"}


@dataclass
class Function:
    """A function as one call uses it: its arguments come in the order that the call gives them."""

    run: Callable[..., Any]
    takes_missing: bool = False

    def combinations(self, choices: Sequence[list[Any]]) -> Iterator[tuple[Any, ...]]:
        return (
            product(*(own or [None] for own in choices))
            if self.takes_missing
            else product(*choices)
        )

    def __call__(self, arguments: Sequence[Any]) -> Any:
        return self.run(*arguments)


def local_name(iri: str) -> str:
    return iri[max(map(iri.rfind, "#/:")) + 1 :]


def all_of(conditions: Sequence[Call]) -> Call:
    if len(conditions) == 1:
        return conditions[0]
    return Call(_ALL_OF, tuple(("", condition) for condition in conditions))


@cache
def resolve(call: Call, files: tuple[Path, ...]) -> Function:
    name = local_name(call.function)
    if name == _ALL_OF:
        return Function(lambda *verdicts: all(_text(verdict) == "true" for verdict in verdicts))
    if name in _COMPARISONS and call.function.removesuffix(name) in _IDLAB:
        arity, comparison = _COMPARISONS[name]
        if len(call.arguments) != arity:
            raise MappingProblem(
                call, f"{name} takes {arity} parameters, not {len(call.arguments)}."
            )
        return Function(comparison, takes_missing=True)
    if name in _UNREPEATABLE:
        raise MappingProblem(call, f"{name} would give another graph in every run.")
    return _declared(call, name, files)


def _declared(call: Call, name: str, files: tuple[Path, ...]) -> Function:
    from docmill.materialize import morph  # slow to import, and most mappings call no function

    known = morph.built_in_functions()
    for path in files:
        known |= declared_in(path)
    if call.function not in known:
        advice = suggestion(name, {*map(local_name, known), *_COMPARISONS} - {name})
        raise MappingProblem(call, f"there is no function {call.function}. {advice}")
    function, parameters = known[call.function]
    python_names = {local_name(iri): python_name for python_name, iri in parameters.items()}
    for parameter, _ in call.arguments:
        if parameter not in python_names:
            raise MappingProblem(
                call,
                f"{name} has no parameter '{parameter}'. {suggestion(parameter, python_names)}",
            )
    names = [python_names[parameter] for parameter, _ in call.arguments]
    for parameter, python_name in python_names.items():
        declared = signature(function).parameters.get(python_name)
        if python_name not in names and declared and declared.default is declared.empty:
            raise MappingProblem(call, f"{name} needs the parameter '{parameter}'.")

    def run(*arguments: Any) -> Any:
        given: dict[str, list[Any]] = {}
        for python_name, argument in zip(names, arguments, strict=True):
            given.setdefault(python_name, []).append(
                _text(argument) if isinstance(argument, bool) else argument
            )
        # A parameter that is given several times is an array.
        return function(**{key: own if len(own) > 1 else own[0] for key, own in given.items()})

    return Function(run, takes_missing=name in _CHOOSERS)


def as_texts(results: Iterable[Any], keeps_empty_items: bool = False) -> list[str]:
    """A list gives one value for each item; None and the empty string give none."""
    return [
        text
        for result in results
        for item in (result if isinstance(result, list) else [result])
        if (text := _text(item)) or (keeps_empty_items and item == "" and isinstance(result, list))
    ]


def _are_equal(left: Any, right: Any) -> bool:
    return (left, right) != (None, None) and _text(left) == _text(right)


def _text(value: Any) -> str:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
